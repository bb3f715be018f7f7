#include "runtime/graph/graph_timing.hpp"

#include "runtime/queues/event_impl.hpp"

#include <algorithm>

namespace falx::runtime {

const std::vector<ur_falx_interval_t>& graph_timing::intervals() const {
  std::call_once(read_, [&] {
    intervals_.assign(shape->steps.size(), {});
    for (std::size_t index = 0; index < runs.size(); ++index) {
      const auto& [times, map] = runs[index];
      const std::vector<step_index>& members = shape->segments[index].steps;
      if (!map) {
        intervals_[members.front()] = {times->started(), times->ended()};
        continue;
      }
      if (!times->last_event())
        fail(errc::runtime, "the graph's submission failed, so its nodes have no times");
      std::vector<ur_falx_interval_t> commands(map->starts.back());
      FALX_UR(device(), urFalxEventGetCommandTimes, times->last_event(), 0, commands.size(),
              commands.data());
      for (std::size_t member = 0; member < members.size(); ++member)
        intervals_[members[member]] = {commands[map->starts[member]].start,
                                       commands[map->starts[member + 1] - 1].end};
    }
    // The host only estimates a GPU's clock, and a GPU's own timer moves in coarse ticks.
    for (step_index i = 0; i < intervals_.size(); ++i) {
      auto& [start, finish] = intervals_[i];
      start = std::max(start, submitted());
      for (const step_index each : shape->steps[i].earlier)
        start = std::max(start, intervals_[each].end);
      finish = std::max(finish, start);
    }
  });
  return intervals_;
}

std::uint64_t graph_timing::started() const {
  return std::ranges::min(intervals(), {}, &ur_falx_interval_t::start).start;
}

std::uint64_t graph_timing::ended() const {
  return std::ranges::max(intervals(), {}, &ur_falx_interval_t::end).end;
}

ur_falx_interval_t graph_timing::interval_of(step_index which) const {
  return {intervals()[shape->steps[which].first].start, intervals()[which].end};
}

} // namespace falx::runtime

namespace sycl {

using namespace ::falx::runtime;
using ext::oneapi::experimental::node;

namespace {

const graph_timing& graph_times_of(const event& submission) {
  const auto* times = dynamic_cast<const graph_timing*>(impl_of(submission)->times_if_any());
  if (!times)
    fail(errc::invalid, "nodes have times only in the event of a graph's submission, and only with "
                        "property::queue::enable_profiling on the queue or "
                        "property::graph::enable_profiling at finalize");
  return *times;
}

ur_falx_interval_t wait_for_interval(const event& submission, const node& which) {
  const graph_timing& times = graph_times_of(submission);
  const step_index step = times.shape->step_of(*impl_of(which));
  submission.wait();
  return times.interval_of(step);
}

} // namespace

template <>
FALX_API std::uint64_t event::ext_oneapi_get_profiling_info<info::event_profiling::command_submit>(
    const node& which) const {
  const graph_timing& times = graph_times_of(*this);
  times.shape->step_of(*impl_of(which));
  return times.submitted();
}

template <>
FALX_API std::uint64_t event::ext_oneapi_get_profiling_info<info::event_profiling::command_start>(
    const node& which) const {
  return wait_for_interval(*this, which).start;
}

template <>
FALX_API std::uint64_t
event::ext_oneapi_get_profiling_info<info::event_profiling::command_end>(const node& which) const {
  return wait_for_interval(*this, which).end;
}

} // namespace sycl
