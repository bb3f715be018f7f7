#pragma once

#include "adapters/common/queue.hpp"

#include <condition_variable>
#include <list>
#include <thread>

namespace falx::adapter {

/// Runs the callbacks of one queue's events, on a thread that exists only while some are due. A
/// callback for any state runs once its event has finished, which the API allows.
class event_watcher : public std::enable_shared_from_this<event_watcher> {
public:
  void add(event& subject, ur_execution_info_t state, ur_event_callback_t callback, void* data);

  /// Returns once the callbacks of a finished event have run, running any that have not begun.
  void settle(const event& finished) {
    if (due_.load(std::memory_order_acquire) != 0) run_callbacks(finished);
  }

private:
  struct entry {
    ref<event> subject;
    ur_execution_info_t state;
    ur_event_callback_t callback;
    void* data;
    std::thread::id runner;
  };

  void watch();
  void run_callbacks(const event& finished);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<entry> entries_;
  std::atomic<std::size_t> due_{0};
  bool watching_ = false;
};

} // namespace falx::adapter
