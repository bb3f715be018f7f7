#include "adapters/common/busy_queues.hpp"

#include "adapters/common/queue.hpp"

#include <ranges>
#include <thread>

namespace falx::adapter {

// An enqueue takes a lock of its queue or driver. So if the badge is still seen to be current after
// it, a visit that begins now finds the work.
void busy_queues::note_work(queue& subject) {
  if (subject.badge.is_current_) return;
  const std::lock_guard lock(mutex_);
  members_[&subject].last_work = visits_;
  subject.badge.is_current_ = true;
}

void busy_queues::note_exposed(queue& subject) {
  const std::lock_guard lock(mutex_);
  members_[&subject].is_exposed = true;
}

void busy_queues::forget(queue& dying) noexcept {
  const std::lock_guard lock(mutex_);
  members_.erase(&dying);
}

void busy_queues::visit(const std::function<bool(queue&)>& is_idle) {
  std::vector<ref<queue>> held;
  std::unique_lock lock(mutex_);
  const std::uint64_t number = ++visits_;
  held.reserve(members_.size());
  for (queue* each : members_ | std::views::keys) {
    // A member has no reference only for the moment in which queue::destroy takes one back.
    while (!each->try_retain()) std::this_thread::yield();
    held.push_back(ref<queue>::adopt(each));
    each->badge.is_current_ = false;
  }
  lock.unlock();

  for (const ref<queue>& each : held) {
    if (!is_idle(*each)) continue;
    const std::lock_guard relock(mutex_);
    const auto found = members_.find(each.get());
    if (found != members_.end() && found->second.last_work < number && !found->second.is_exposed)
      members_.erase(found);
  }
}

} // namespace falx::adapter
