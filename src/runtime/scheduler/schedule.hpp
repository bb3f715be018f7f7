#pragma once

#include "runtime/commands/timing.hpp"
#include "runtime/scheduler/task.hpp"

namespace falx::runtime {

/// An action, and what goes with it.
struct command {
  action what{};
  /// Held until the command has finished.
  ref<shared_object> kept = nullptr;
  /// Null unless the command is to be timed.
  ref<timing> times = nullptr;
  /// Whether the program gets an event for it.
  bool watched = false;
  /// Whether it gets an entry of its own under FALX_TRACE.
  bool traced = true;
};

/// Runs the command after `earlier`: it goes to the stream now if UR can order it, and is held back
/// otherwise. It never waits for `earlier`. A failure is thrown in the first case, and becomes an
/// asynchronous error of the stream in the second.
fence schedule(stream& on, command&& next, std::span<const fence> earlier);

/// An empty command after `earlier`. It is never refused: a failure is an asynchronous error.
fence schedule_after(stream& on, std::span<const fence> earlier);

/// While a host task's function is being destroyed, takes `step` to run once the task has ended and
/// returns true. The function may hold the last handle of a buffer that waits for this very task.
bool defer_past_host_task(std::function<void()> step);

} // namespace falx::runtime
