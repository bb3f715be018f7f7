#include "adapters/common/event_watcher.hpp"

#include "adapters/common/backend.hpp"

#include <algorithm>

namespace falx::adapter {

void event_watcher::add(event& subject, ur_execution_info_t state, ur_event_callback_t callback,
                        void* data) {
  const std::lock_guard lock(mutex_);
  if (!watching_) std::thread([self = shared_from_this()] { self->watch(); }).detach();
  watching_ = true;
  entries_.push_back({ref(&subject), state, callback, data});
  ++due_;
  changed_.notify_all();
}

void event_watcher::watch() {
  // Long enough that a stream of callbacks does not start a thread for each.
  constexpr std::chrono::milliseconds linger{100};
  for (;;) {
    ref<event> oldest;
    {
      std::unique_lock lock(mutex_);
      watching_ = changed_.wait_for(lock, linger, [&] { return !entries_.empty(); });
      if (!watching_) return;
      oldest = entries_.front().subject;
    }
    log_if_it_fails([&] { oldest->wait(); });
    run_callbacks(*oldest);
  }
}

void event_watcher::run_callbacks(const event& finished) {
  const std::thread::id self = std::this_thread::get_id();
  // Declared before the lock: releasing an event may wait for its queue.
  std::list<entry> done;
  std::unique_lock lock(mutex_);
  for (;;) {
    // A callback that waits for its own event must not wait for itself.
    const auto next = std::find_if(entries_.begin(), entries_.end(), [&](const entry& candidate) {
      return candidate.subject.get() == &finished && candidate.runner != self;
    });
    if (next == entries_.end()) return;
    if (next->runner != std::thread::id{}) {
      changed_.wait(lock);
      continue;
    }
    next->runner = self;
    lock.unlock();
    next->callback(next->subject.get(), next->state, next->data);
    lock.lock();
    done.splice(done.end(), entries_, next);
    --due_;
    changed_.notify_all();
  }
}

} // namespace falx::adapter
