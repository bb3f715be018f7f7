// From the stamps that a timed graph writes to the times of its commands.
#pragma once

#include "adapters/common/command.hpp"
#include "adapters/common/replay_times.hpp"
#include "adapters/cuda_hip/allocator.hpp"

#include <deque>

namespace falx::adapter::cuda_hip {

bool can_stamp(const command&);

/// Which slot of a graph's stamps holds what, and the edges between its commands.
struct stamp_plan {
  explicit stamp_plan(const std::deque<command>& commands);

  /// Written before every command.
  static constexpr std::size_t first_slot = 0;
  /// Written after the command, if that does any work.
  static std::size_t slot_of(std::size_t index) { return index + 1; }
  bool needs_stamp_kernel(std::size_t index) const {
    return steps[index].works && !steps[index].is_stamped_by_next;
  }
  /// The slot that a kernel writes as it starts, if any: that of the one command before it.
  std::optional<std::size_t> slot_written_by(std::size_t index) const;
  std::size_t bytes() const { return slot_of(steps.size()) * sizeof(std::uint64_t); }

  struct step {
    bool works;
    std::vector<std::uint32_t> after;
    bool is_stamped_by_next = false;
  };

  std::vector<step> steps;
};

class graph_times final : public replay_times {
public:
  graph_times(allocator& memory, device& target, std::shared_ptr<const stamp_plan> plan);

  /// Takes a copy of `stamps`, behind the graph that has just been launched in `stream`.
  void collect(stream_handle stream, const void* stamps);

private:
  std::vector<ur_falx_interval_t> read() override;

  device& device_;
  const std::shared_ptr<const stamp_plan> plan_;
  const scoped_block copy_;
  /// The graph's end on the clock of events. The stamps' timer has another origin.
  marker anchor_;
};

} // namespace falx::adapter::cuda_hip
