#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include <sched.h>

namespace falx {

/// Those that the process was allowed when this library was loaded.
const cpu_set_t& starting_cpus();

/// Threads that start as they are needed and never end, so a pool must never be destroyed. Jobs
/// start in order, and one that blocks holds no other up until all the threads are taken.
class thread_pool {
public:
  struct options {
    /// At most 15 characters.
    const char* name;
    std::size_t most_threads;
    /// 0 gives the system's usual size.
    std::size_t stack_bytes = 0;
    /// They run on starting_cpus(), and not where the program has pinned the thread that adds a
    /// job.
    bool roams = false;
  };

  explicit thread_pool(options wanted) : options_(wanted) {}

  /// `job` must not throw. Throws std::system_error, and drops the job, if no thread can be had.
  void add(std::function<void()> job);
  /// Waits until no job is left, other than the caller's own. False if that took too long.
  bool drain(std::chrono::seconds patience);
  /// A forked child has none of the threads, and must not repeat the parent's jobs.
  void restart_in_child() { new (this) thread_pool(options_); }

private:
  int call_worker();
  [[noreturn]] void work();

  options options_;
  std::mutex mutex_;
  std::condition_variable job_added_;
  std::condition_variable job_ended_;
  std::deque<std::function<void()>> jobs_;
  std::size_t threads_ = 0;
  std::size_t busy_ = 0;
  bool worker_called_ = false;
};

} // namespace falx
