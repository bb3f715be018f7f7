// The threads on which the runtime may block: they run host tasks and wait for devices.
#pragma once

#include <functional>

namespace falx::runtime {

/// Jobs start in order. One that blocks holds no other up, to a limit of 64 at once. `job` must not
/// throw.
void run_on_host(std::function<void()> job);

} // namespace falx::runtime
