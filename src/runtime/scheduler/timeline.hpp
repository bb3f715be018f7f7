// FALX_TRACE and FALX_PROFILE: what devices and host tasks do. An entry is written once its command
// has finished.
#pragma once

#include "runtime/commands/timing.hpp"
#include "runtime/scheduler/task.hpp"
#include "runtime/trace/profile.hpp"

namespace falx::runtime {

/// What the timeline shows of a command.
struct trace_label {
  explicit trace_label(const action& what);
  trace_label(const char* kind, std::string_view text) : category(kind), name(text) {}

  /// Null for a step that is not shown.
  const char* category;
  std::string_view name;
  std::size_t bytes = 0;
  std::optional<trace::launch_note> launch;
};

/// A graph has a label for each of its `steps` too. Only if trace::times_commands().
void trace_command(stream& on, const trace_label& what, ref<timing> times, fence end,
                   std::vector<trace_label> steps = {});

} // namespace falx::runtime
