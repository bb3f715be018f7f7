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
  log_if_it_fails([&] { finish(); });
  home->remove_queue(*this);
  delete this;
}

} // namespace falx::adapter
