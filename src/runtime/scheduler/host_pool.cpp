#include "runtime/scheduler/host_pool.hpp"

#include "runtime/platform/shutdown.hpp"
#include "support/immortal.hpp"
#include "support/log.hpp"

#include <pthread.h>

#include <condition_variable>
#include <deque>
#include <thread>
#include <utility>

namespace falx::runtime {
namespace {

constexpr std::size_t most_threads = 64;
// A host task may wait for something that the ended program will never do.
constexpr std::chrono::seconds patience_at_exit{2};

thread_local bool in_pool = false;

class host_pool {
public:
  void add(std::function<void()> job) {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    call_worker();
  }

  void drain() {
    std::unique_lock lock(mutex_);
    const std::size_t this_one = in_pool ? 1 : 0;
    if (!job_ended_.wait_for(lock, patience_at_exit,
                             [&] { return jobs_.empty() && busy_ == this_one; }))
      log::warn("the program ends while a host task is still running");
  }

private:
  // Only one worker is on its way at a time, and calls the next when it takes a job. So a burst of
  // short jobs needs few threads.
  void call_worker() {
    if (worker_called_ || jobs_.empty() || busy_ == most_threads) return;
    worker_called_ = true;
    if (busy_ < threads_) {
      job_added_.notify_one();
    } else {
      std::thread([this] { work(); }).detach();
      ++threads_;
    }
  }

  [[noreturn]] void work() {
    in_pool = true;
    pthread_setname_np(pthread_self(), "falx-host");
    std::unique_lock lock(mutex_);
    for (;;) {
      worker_called_ = false;
      if (jobs_.empty()) {
        job_added_.wait(lock);
        continue;
      }
      std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      ++busy_;
      call_worker();
      lock.unlock();
      std::exchange(job, nullptr)();
      lock.lock();
      --busy_;
      job_ended_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable job_added_;
  std::condition_variable job_ended_;
  std::deque<std::function<void()>> jobs_;
  std::size_t threads_ = 0;
  std::size_t busy_ = 0;
  bool worker_called_ = false;
};

host_pool& pool() {
  static immortal<host_pool> instance;
  [[maybe_unused]] static const bool registered = [] {
    at_shutdown([] { instance->drain(); });
    // A child has none of the threads, and must not repeat the parent's jobs.
    pthread_atfork(nullptr, nullptr, [] { new (&*instance) host_pool; });
    return true;
  }();
  return *instance;
}

} // namespace

void run_on_host(std::function<void()> job) { pool().add(std::move(job)); }

} // namespace falx::runtime
