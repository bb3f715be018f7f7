// What UR cannot order: work on the host, and the commands that must be held back behind it.
#pragma once

#include "runtime/streams/stream.hpp"
#include "support/race_detector.hpp"

#include <memory_resource>

namespace falx::runtime {

class task;

/// The end of a command, which either is on a stream or was a task when it was submitted. An empty
/// fence has been passed.
class fence {
public:
  fence() = default;
  fence(position reached) : position_(std::move(reached)) {}
  fence(ref<task> pending) : task_(std::move(pending)) {}

  /// False while the command is neither on a stream nor finished.
  bool resolved() const;
  /// Only once resolved.
  const position& where() const;
  task* source() const { return task_.get(); }

  bool known_finished() const { return resolved() && where().known_finished(); }
  /// Asks the device if need be.
  bool poll() const;
  void wait() const;

private:
  position position_;
  ref<task> task_;
};

using fence_list = std::pmr::vector<fence>;

/// A set of fences that keeps only what is needed to wait for them all. Adding takes constant time,
/// amortised.
class fence_set {
public:
  void add(const fence& another);
  void append_to(fence_list& list) const;
  void clear() { fences_.clear(); }
  std::size_t size() const { return fences_.size(); }

private:
  void compact();

  std::vector<fence> fences_;
  std::size_t compact_at_ = 8;
};

class task : public shared_object {
public:
  task();

  /// Calls ready() once all of `earlier` are resolved, perhaps before it returns.
  void start(std::span<const fence> earlier);

  /// In a forked child, the parent's tasks count as resolved, since nothing there will run them.
  bool resolved() const {
    return resolved_.load(std::memory_order_acquire) || forks_before_ != forks_;
  }
  void wait_until_resolved() const {
    if (!resolved()) resolved_.wait(false, std::memory_order_acquire);
  }
  /// Only once resolved. It is empty for work that ran on the host.
  const position& outcome() const { return outcome_; }
  /// Whether the host is running it now.
  bool running() const { return running_; }

  /// Whether the program holds the task's event.
  std::atomic<bool> watched{true};

protected:
  /// Must lead to resolve(), and must not block. `earlier` may still be running on their devices.
  virtual void ready(fence_list earlier) noexcept = 0;
  /// Lets the tasks that were waiting for this one go, on the calling thread.
  void resolve(position outcome = {});

  std::atomic<bool> running_{false};

private:
  void add_dependant(task& later);

  static inline unsigned forks_ = 0;

  const unsigned forks_before_ = forks_;
  fence_list earlier_;
  std::atomic<std::size_t> unresolved_{1};
  std::mutex mutex_;
  std::vector<ref<task>> dependants_;
  position outcome_;
  std::atomic<bool> resolved_{false};
};

inline bool fence::resolved() const { return !task_ || task_->resolved(); }
inline const position& fence::where() const { return task_ ? task_->outcome() : position_; }
inline bool fence::poll() const {
  if (!resolved() || (where().on && !where().on->poll(where().number))) return false;
  race_detector::observe();
  return true;
}
inline void fence::wait() const {
  if (task_) task_->wait_until_resolved();
  where().wait();
  race_detector::observe();
}

} // namespace falx::runtime
