#pragma once

#include "adapters/common/executable.hpp"
#include "adapters/level_zero/queue.hpp"

namespace falx::adapter::level_zero {

/// A command buffer as a closed command list, which one call replays.
class graph final : public executable {
public:
  graph(context& owner, device& target, const std::deque<command>& commands);
  ~graph() override;

  ref<adapter::event> enqueue(adapter::queue& on, const submission& order) override;

private:
  /// A list may not be submitted while it runs, so replays that are queued at once have one each.
  struct recording {
    std::shared_ptr<const signal> start;
    std::shared_ptr<const signal> end;
    holdings held;
    owned<ze_command_list_handle_t> list;
    owned<ze_fence_handle_t> fence;
    /// Follows its last replay, if that has yet to be waited for.
    std::shared_ptr<const signal> replayed;
  };

  recording record();
  /// False if the time runs out before it can be replayed again.
  static bool reclaim(recording& used, std::uint64_t timeout);

  context& context_;
  device& device_;
  const std::deque<command>& commands_;
  owned<ze_command_queue_handle_t> engine_;
  /// The one that was replayed longest ago is first.
  std::deque<recording> recordings_;
};

} // namespace falx::adapter::level_zero
