// The queues of a context that may have unfinished work. Whatever must outlast all of that work,
// as freed memory and released code must, costs nothing for a queue that lies idle.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <unordered_map>

namespace falx::adapter {

class queue;

/// Thread-safe.
class busy_queues {
public:
  /// Each queue holds one, which spares most enqueues the lock.
  class badge {
    friend busy_queues;
    /// The queue is a member, and no visit has begun since its last work.
    std::atomic<bool> is_current_{false};
  };

  /// Follows each enqueue, whether or not that has succeeded.
  void note_work(queue& subject);
  /// Others know the queue's native handle and may add work unseen, so it is always visited.
  void note_exposed(queue& subject);
  /// The queue has finished, and can get no more work.
  void forget(queue& dying) noexcept;

  /// Calls `is_idle` with each queue that may have work, under no lock. One that it answers true
  /// for is passed over until it gets more.
  void visit(const std::function<bool(queue&)>& is_idle);

private:
  struct member {
    /// How many visits had begun when it last got work.
    std::uint64_t last_work = 0;
    bool is_exposed = false;
  };

  std::mutex mutex_;
  std::unordered_map<queue*, member> members_;
  std::uint64_t visits_ = 0;
};

} // namespace falx::adapter
