#include "runtime/scheduler/host_pool.hpp"

#include "runtime/platform/shutdown.hpp"
#include "support/log.hpp"
#include "support/thread_pool.hpp"

#include <pthread.h>

namespace falx::runtime {

void run_on_host(std::function<void()> job) {
  static thread_pool* const pool = [] {
    // A host task may wait for something that the ended program will never do.
    at_shutdown([] {
      if (!pool->drain(std::chrono::seconds(2)))
        log::warn("the program ends while a host task is still running");
    });
    pthread_atfork(nullptr, nullptr, [] { pool->restart_in_child(); });
    return new thread_pool({"falx-host", 64});
  }();
  pool->add(std::move(job));
}

} // namespace falx::runtime
