#pragma once

#include <cstdint>

namespace sycl::info {

enum class event_command_status : int { submitted, running, complete, ext_oneapi_unknown };

namespace event {
struct command_execution_status {
  using return_type = event_command_status;
};
} // namespace event

/// Nanoseconds on the device's clock.
namespace event_profiling {
struct command_submit {
  using return_type = std::uint64_t;
};
struct command_start {
  using return_type = std::uint64_t;
};
struct command_end {
  using return_type = std::uint64_t;
};
} // namespace event_profiling

} // namespace sycl::info
