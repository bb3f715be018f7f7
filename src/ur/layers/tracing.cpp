#include "ur/layers/tracing.hpp"

#include "support/text.hpp"
#include "support/thread_id.hpp"
#include "ur/layers/call.hpp"
#include "ur/layers/format.hpp"
#include "ur/layers/layer_set.hpp"

#include <cstdio>

#include <unistd.h>

namespace falx::ur {
namespace {

code_locator active_locator;

/// An output appears as its address, since it has no value yet.
std::vector<std::string> format_inputs(const call& current) {
  std::vector<std::string> arguments;
  for (const variable_info& param : current.function.params) {
    arguments.push_back(param.is_output ? format_address(current.pointer(param))
                                        : format_argument(current, param));
  }
  return arguments;
}

std::string format_location() {
  // The callback may itself call the loader.
  thread_local bool is_locating = false;
  if (!active_locator.callback || is_locating) return {};
  is_locating = true;
  const ur_code_location_t place = active_locator.callback(active_locator.user_data);
  is_locating = false;
  return place.sourceFile ? concat(" at ", format_string(place.sourceFile), ':', place.lineNumber)
                          : "";
}

} // namespace

void set_code_locator(code_locator locator) { active_locator = locator; }

call_trace::call_trace(const call& current)
    : call_(current), was_tracing_(is_active(layer::tracing)) {
  if (was_tracing_) arguments_ = format_inputs(current);
  start_ = std::chrono::steady_clock::now();
}

ur_result_t call_trace::finish(ur_result_t result) const {
  if (!was_tracing_ && !is_active(layer::tracing)) return result;
  const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - start_;

  std::vector<std::string> arguments = was_tracing_ ? arguments_ : format_inputs(call_);
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const variable_info& param = call_.function.params[index];
    const bool was_written =
        param.is_output && result == UR_RESULT_SUCCESS && arguments[index] != "NULL";
    arguments[index] = was_written ? concat(param.name, "=>", format_argument(call_, param))
                                   : concat(param.name, '=', arguments[index]);
  }
  const char* name = name_of(result);
  const std::string line =
      concat("falx: ur: [", thread_id(), "] ", call_.function.name, '(', join(arguments, ", "),
             ") -> ", name ? name : concat(static_cast<unsigned>(result)), " in ", time.count(),
             " ns", format_location(), '\n');
  std::fwrite(line.data(), 1, line.size(), stderr);
  return result;
}

} // namespace falx::ur
