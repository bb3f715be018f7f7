// FALX_TRACE: what devices and host tasks do. An entry is written once its command has finished.
#pragma once

#include "runtime/commands/timing.hpp"
#include "runtime/trace/span.hpp"

namespace falx::runtime {
class graph_timing;
struct recipe;
} // namespace falx::runtime

namespace falx::runtime::trace {

/// What the timeline shows of a command.
struct label {
  explicit label(const action& what);

  const char* category;
  std::string_view name;
  std::size_t bytes = 0;
};

void add_command(stream& on, const label& what, ref<timing> times, fence end);
/// `commands` has an entry for each step.
void add_graph(stream& on, ref<graph_timing> times, const std::vector<recipe>& commands);

} // namespace falx::runtime::trace
