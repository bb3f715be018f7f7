#include "adapters/common/queue.hpp"

#include "adapters/common/backend.hpp"
#include "adapters/common/event_watcher.hpp"

namespace falx::adapter {

queue::queue(context& owner, device& target_device, ur_queue_flags_t queue_flags)
    : home(&owner), target(&target_device), flags(queue_flags),
      watcher_(std::make_shared<event_watcher>()) {}

queue::~queue() = default;

ref<event> queue::run_native(ur_exp_enqueue_native_command_function_t, void*, const submission&) {
  unsupported("native commands");
}

void queue::destroy() noexcept {
  if (std::exchange(has_ended_, true)) return delete this;
  // It lives on while it finishes: that may take an event, and others must wait for it too.
  retain();
  log_if_it_fails([&] { finish(); });
  home->busy.forget(*this);
  release();
}

} // namespace falx::adapter
