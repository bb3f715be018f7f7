#include "support/thread_pool.hpp"

#include <pthread.h>

#include <system_error>
#include <utility>

namespace falx {
namespace {

thread_local const thread_pool* own_pool = nullptr;

[[gnu::constructor]] void note_starting_cpus() { starting_cpus(); }

} // namespace

const cpu_set_t& starting_cpus() {
  static const cpu_set_t allowed = [] {
    cpu_set_t found{};
    sched_getaffinity(0, sizeof found, &found);
    return found;
  }();
  return allowed;
}

void thread_pool::add(std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  jobs_.push_back(std::move(job));
  if (const int failure = call_worker(); failure != 0 && threads_ == 0) {
    jobs_.pop_back();
    throw std::system_error(failure, std::generic_category(), "cannot start a thread");
  }
}

bool thread_pool::drain(std::chrono::seconds patience) {
  std::unique_lock lock(mutex_);
  const std::size_t this_one = own_pool == this ? 1 : 0;
  return job_ended_.wait_for(lock, patience, [&] { return jobs_.empty() && busy_ == this_one; });
}

// Only one worker is on its way at a time, and calls the next when it takes a job. So a burst of
// short jobs needs few threads.
int thread_pool::call_worker() {
  if (worker_called_ || jobs_.empty() || busy_ == options_.most_threads) return 0;
  if (busy_ < threads_) {
    job_added_.notify_one();
  } else {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (options_.stack_bytes != 0) pthread_attr_setstacksize(&attributes, options_.stack_bytes);
    pthread_t thread{};
    const int failure = pthread_create(
        &thread, &attributes, [](void* pool) -> void* { static_cast<thread_pool*>(pool)->work(); },
        this);
    pthread_attr_destroy(&attributes);
    if (failure != 0) return failure;
    ++threads_;
  }
  worker_called_ = true;
  return 0;
}

void thread_pool::work() {
  own_pool = this;
  pthread_setname_np(pthread_self(), options_.name);
  if (options_.roams) sched_setaffinity(0, sizeof(cpu_set_t), &starting_cpus());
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

} // namespace falx
