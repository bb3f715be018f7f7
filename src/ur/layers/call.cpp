#include "ur/layers/call.hpp"

#include "support/error.hpp"
#include "support/log.hpp"
#include "ur/layers/layer_set.hpp"
#include "ur/layers/lifetimes.hpp"
#include "ur/layers/tracing.hpp"
#include "ur/loader/dispatch.hpp"

#include <array>

namespace falx::ur {
namespace {

// An array, since calls may come from destructors that run after a thread's own.
thread_local std::array<char, 1024> error_message;

/// The layers can tell how much of an output was written only from the size that the call reports,
/// so this asks for the sizes that the caller does not want.
class reported_sizes {
public:
  explicit reported_sizes(const call& current) {
    const auto params = current.function.params;
    for (const variable_info& param : params) {
      if (param.total != variable_info::none) supply(current, params[param.total], &total_);
      if (param.query != variable_info::none) supply(current, params.back(), &bytes_);
    }
  }
  reported_sizes(const reported_sizes&) = delete;
  reported_sizes& operator=(const reported_sizes&) = delete;

private:
  static void supply(const call& current, const variable_info& param, void* room) {
    if (!current.pointer(param)) *static_cast<void**>(current.address_of(param)) = room;
  }

  std::uint32_t total_ = 0;
  std::size_t bytes_ = 0;
};

void clear_outputs(const call& current) {
  for (const variable_info& param : current.function.params)
    if (param.is_cleared && current.pointer(param))
      *static_cast<void**>(current.pointer(param)) = nullptr;
}

ur_result_t check(const call& current, bool must_validate, step<refusal> validate) {
  // Lifetimes come first, since checking bounds asks the adapter about the handles.
  if (is_active(layer::lifetimes)) {
    if (const ur_result_t result = lifetimes::check_inputs(current)) return result;
  }
  const bool is_validating = is_active(layer::validation);
  if (!is_validating && !must_validate) return UR_RESULT_SUCCESS;
  const refusal refused = validate();
  if (refused.result != UR_RESULT_SUCCESS && is_validating)
    log::warn(current.function.name, ": ", name_of(refused.result), ": ", refused.condition);
  return refused.result;
}

ur_result_t run_layers(const call& current, bool must_validate, step<refusal> validate,
                       step<ur_result_t> invoke) {
  clear_outputs(current);
  const call_trace trace(current);
  if (const ur_result_t refused = check(current, must_validate, validate))
    return trace.finish(refused);

  const reported_sizes sizes(current);
  if (!is_active(layer::leaks)) return trace.finish(invoke());
  // A release is counted beforehand: afterwards another thread may be given the same address.
  const lifetimes::release released(current);
  const ur_result_t result = invoke();
  if (result != UR_RESULT_SUCCESS) released.undo();
  lifetimes::count_outputs(current, result);
  return trace.finish(result);
}

ur_result_t catch_exhaustion(step<ur_result_t> action) {
  try {
    return action();
  } catch (const std::bad_alloc&) {
    return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
  }
}

ur_result_t explain_refused_settings(step<ur_result_t> invoke) {
  try {
    return invoke();
  } catch (const error& failure) {
    const std::string_view message = failure.what();
    error_message[message.copy(error_message.data(), error_message.size() - 1)] = '\0';
    log::note(log::topic::loader, message);
    return UR_RESULT_ERROR_INVALID_VALUE;
  }
}

} // namespace

ur_result_t run_adapter_call(const call& current, step<refusal> validate,
                             step<ur_result_t> invoke) {
  if (!is_initialised.load()) return UR_RESULT_ERROR_UNINITIALIZED;
  return catch_exhaustion([&] { return run_layers(current, false, validate, invoke); });
}

ur_result_t run_own_call(const call& current, step<refusal> validate, step<ur_result_t> invoke) {
  const auto explained = [&] { return explain_refused_settings(invoke); };
  return catch_exhaustion([&] { return run_layers(current, true, validate, explained); });
}

const char* last_error() { return error_message.data(); }

const char* name_of(ur_result_t result) {
  const enumerator_info* found = described::ur_result_t_info.find(result);
  return found ? found->name : nullptr;
}

} // namespace falx::ur
