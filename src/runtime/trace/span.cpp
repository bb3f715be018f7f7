#include "runtime/trace/span.hpp"

#include "runtime/platform/shutdown.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"
#include "support/thread_id.hpp"

#include <unistd.h>

#include <chrono>

namespace falx::runtime::trace {

trace_file* file() {
  static trace_file* const instance = []() -> trace_file* {
    const auto path = settings::text("FALX_TRACE");
    if (!path) return nullptr;
    auto* const opened = new trace_file(*path);
    at_shutdown([] { instance->close(); });
    return opened;
  }();
  return instance;
}

std::uint64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void add_span(const char* category, std::string_view name, std::uint64_t start) {
  file()->add(concat("thread ", thread_id()), {category, name, start, now()});
}

} // namespace falx::runtime::trace
