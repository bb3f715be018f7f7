// The older adapter: regular command lists, which gather operations while the device is busy.
#include "adapters/common/backend.hpp"
#include "adapters/level_zero/generation.hpp"

namespace falx::adapter::level_zero {
namespace {

class batching_queue final : public queue {
public:
  batching_queue(context& owner, device& target_device, ur_queue_flags_t queue_flags,
                 owned<ze_command_queue_handle_t> handle = {})
      : queue(owner, target_device, queue_flags, false), handle_(std::move(handle)) {
    const ze_command_queue_desc_t description = description_of(target_device, queue_flags);
    if (!handle_)
      handle_ = FALX_ZE_MAKE(command_queue, zeCommandQueueCreate, owner.id(), target_device.id,
                             &description);
  }

  ~batching_queue() override {
    log_if_it_fails([&] { reclaim(for_ever); });
  }

  ur_native_handle_t native() override {
    flush();
    return native_of(handle_);
  }

  void flush() override {
    const std::lock_guard lock(mutex);
    run_open_list();
  }

private:
  static constexpr unsigned batch_size = 16;

  struct batch {
    owned<ze_command_list_handle_t> list;
    owned<ze_fence_handle_t> fence;
  };

  ze_command_list_handle_t open_list() override {
    if (open_.list) return open_.list.get();
    if (spare_.empty()) {
      const ze_command_list_desc_t list{ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, nullptr,
                                        gpu().engine_group};
      const ze_fence_desc_t fence{ZE_STRUCTURE_TYPE_FENCE_DESC};
      spare_.push_back(
          {FALX_ZE_MAKE(command_list, zeCommandListCreate, owner().id(), gpu().id, &list),
           FALX_ZE_MAKE(fence, zeFenceCreate, handle_.get(), &fence)});
    }
    open_ = std::move(spare_.back());
    spare_.pop_back();
    return open_.list.get();
  }

  void end_operation() override {
    reclaim(at_once);
    if (++gathered_ == batch_size || running_.empty()) run_open_list();
  }

  void run_open_list() override {
    if (!open_.list) return;
    gathered_ = 0;
    batch full = std::move(open_);
    auto* list = full.list.get();
    FALX_ZE(zeCommandListClose, list);
    FALX_ZE(zeCommandQueueExecuteCommandLists, handle_.get(), 1, &list, full.fence.get());
    running_.push_back(std::move(full));
  }

  void reclaim(std::uint64_t timeout) {
    while (!running_.empty() &&
           has_finished(FALX_ZE_TRY(zeFenceHostSynchronize, running_.front().fence.get(), timeout),
                        "zeFenceHostSynchronize")) {
      batch done = std::move(running_.front());
      running_.pop_front();
      FALX_ZE(zeFenceReset, done.fence.get());
      FALX_ZE(zeCommandListReset, done.list.get());
      spare_.push_back(std::move(done));
    }
  }

  owned<ze_command_queue_handle_t> handle_;
  batch open_;
  unsigned gathered_ = 0;
  std::deque<batch> running_;
  std::vector<batch> spare_;
};

} // namespace

namespace generation {

const unsigned number = 1;
const bool uses_counter_events = false;

ref<queue> make_queue(context& owner, device& target, ur_queue_flags_t flags) {
  if (flags & UR_QUEUE_FLAG_SUBMISSION_IMMEDIATE)
    return make<immediate_queue>(owner, target, flags, false);
  return make<batching_queue>(owner, target, flags);
}

/// The flags say which kind of handle it is, as they did for the queue that gave it out.
ref<queue> adopt_queue(context& owner, device& target, ur_queue_flags_t flags,
                       ur_native_handle_t native, bool given) {
  if (flags & UR_QUEUE_FLAG_SUBMISSION_IMMEDIATE)
    return make<immediate_queue>(owner, target, flags,
                                 take<ze_command_list_handle_t>(native, given));
  return make<batching_queue>(owner, target, flags, take<ze_command_queue_handle_t>(native, given));
}

} // namespace generation
} // namespace falx::adapter::level_zero
