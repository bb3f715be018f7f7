#include "adapters/cuda_hip/graph_times.hpp"

#include <algorithm>

namespace falx::adapter::cuda_hip {

bool can_stamp(const command& source) {
  const auto* launch = std::get_if<launch_operation>(&source.operation());
  return launch && (launch->block->flags & abi::stamps_its_start) != 0;
}

stamp_plan::stamp_plan(const std::deque<command>& commands) {
  steps.reserve(commands.size());
  for (const command& each : commands) {
    const bool idle = std::holds_alternative<std::monostate>(each.operation()) ||
                      std::holds_alternative<hint_operation>(each.operation());
    steps.push_back({!idle, each.after});
  }

  // Where paths fork, one of them may be kept waiting long after their common start.
  std::vector<std::uint32_t> successors(steps.size());
  for (const step& each : steps)
    for (const std::uint32_t earlier : each.after) ++successors[earlier];
  for (const command& each : commands)
    if (each.after.size() == 1 && successors[each.after[0]] == 1 && can_stamp(each))
      steps[each.after[0]].is_stamped_by_next = true;
}

std::optional<std::size_t> stamp_plan::slot_written_by(std::size_t index) const {
  const std::vector<std::uint32_t>& after = steps[index].after;
  if (after.size() != 1 || !steps[after[0]].is_stamped_by_next) return std::nullopt;
  return slot_of(after[0]);
}

graph_times::graph_times(allocator& memory, device& target, std::shared_ptr<const stamp_plan> plan)
    : device_(target), plan_(std::move(plan)),
      copy_(memory, {.size = plan_->bytes(), .type = UR_USM_TYPE_HOST}) {}

void graph_times::collect(stream_handle stream, const void* stamps) {
  anchor_ = device_.primary()->timed_markers.record(stream);
  driver::copy(stream, {copy_.address(), stamps, plan_->bytes()});
}

std::vector<ur_falx_interval_t> graph_times::read() {
  const auto* const stamps = static_cast<const std::uint64_t*>(copy_.address());
  std::vector<ur_falx_interval_t> times;
  times.reserve(plan_->steps.size());
  std::uint64_t latest = stamps[stamp_plan::first_slot];
  for (const stamp_plan::step& step : plan_->steps) {
    std::uint64_t start = stamps[stamp_plan::first_slot];
    for (const std::uint32_t earlier : step.after) start = std::max(start, times[earlier].end);
    const std::uint64_t end =
        step.works ? std::max(start, stamps[stamp_plan::slot_of(times.size())]) : start;
    times.push_back({start, end});
    latest = std::max(latest, end);
  }

  const auto scope = device_.enter();
  const std::uint64_t ended = device_.primary()->clock.read(anchor_);
  const auto on_event_clock = [&](std::uint64_t stamp) {
    return std::max(submitted, ended - (latest - stamp));
  };
  for (ur_falx_interval_t& time : times)
    time = {on_event_clock(time.start), on_event_clock(time.end)};
  return times;
}

} // namespace falx::adapter::cuda_hip
