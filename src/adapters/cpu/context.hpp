#pragma once

#include "adapters/common/context.hpp"
#include "adapters/cpu/commands/stream.hpp"

#include <deque>
#include <list>

namespace falx::cpu {

struct loaded_code;

class context final : public adapter::context {
public:
  context(std::span<adapter::device* const> members, std::uint64_t memory_bytes);
  ~context() override;

  adapter::ref<adapter::queue> make_queue(adapter::device& target, ur_queue_flags_t flags) override;
  adapter::ref<adapter::program>
  make_program(std::span<adapter::device* const> targets,
               std::span<const std::span<const std::uint8_t>> binaries) override;
  std::unique_ptr<adapter::executable> make_executable(adapter::device& target,
                                                       const std::deque<adapter::command>& commands,
                                                       bool timed) override;

  /// Unloads the code once the commands that have been enqueued so far have finished.
  void retire(std::unique_ptr<loaded_code> code) noexcept;
  /// For a thread that has just waited.
  void unload_finished_code() {
    if (has_retired_code_.load(std::memory_order_relaxed)) unload_retired_code();
  }

private:
  /// Freed, but commands that were enqueued before may still use it.
  struct retired_block {
    adapter::allocation block;
    std::vector<milestone> users;
  };

  struct retired_code {
    std::unique_ptr<loaded_code> code;
    std::vector<milestone> users;
  };

  /// The end of each queue that has not finished.
  std::vector<milestone> pending_work();
  void unload_retired_code();
  void* allocate_block(const adapter::allocation& request) override;
  void free_block(const adapter::allocation& block) noexcept override;
  /// Frees the retired blocks that nothing uses, waiting for more while over `allowed_bytes`
  /// remain.
  void reclaim(std::size_t allowed_bytes);
  void give_back(const adapter::allocation& block);
  void empty_cache();

  const std::uint64_t memory_bytes_;
  /// Large blocks only, for each of which the system would clear every page again.
  adapter::block_cache cache_{256 << 20};
  std::mutex mutex_;
  std::deque<retired_block> retired_;
  std::size_t retired_bytes_ = 0;
  std::list<retired_code> retired_code_;
  std::atomic<bool> has_retired_code_{false};
};

} // namespace falx::cpu
