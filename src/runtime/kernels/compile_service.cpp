#include "runtime/kernels/compile_service.hpp"

#include "runtime/errors.hpp"
#include "runtime/platform/shutdown.hpp"
#include "support/race_detector.hpp"
#include "support/shared_library.hpp"
#include "support/thread_pool.hpp"

#include <pthread.h>

#include <optional>
#include <thread>

namespace falx::runtime {
namespace {

/// LLVM recurses over a kernel's expressions and loops. Only what is touched takes memory.
constexpr std::size_t compile_stack_bytes = 64 << 20;

thread_local bool is_compiling = false;

struct compile_pools {
  thread_pool awaited{{"falx-compile", 64, compile_stack_bytes}};
  thread_pool background{
      {"falx-improve", std::max(1U, std::thread::hardware_concurrency() / 2), compile_stack_bytes}};
};

compile_pools& pools() {
  static compile_pools* const all = [] {
    // A compile holds locks that a child would never see released, and uses drivers that end with
    // the process. A driver's compiler may itself fork.
    const auto finish = +[] {
      if (!is_compiling) all->background.drain(std::chrono::seconds(30));
    };
    pthread_atfork(finish, nullptr, [] {
      all->awaited.restart_in_child();
      all->background.restart_in_child();
    });
    std::atexit(finish);
    at_shutdown(finish);
    return new compile_pools;
  }();
  return *all;
}

std::optional<sycl::exception> run_compile(const std::function<void()>& job) noexcept {
  const default_float_mode mode;
  const race_detector::unwatched uninstrumented;
  std::optional<sycl::exception> failure;
  const bool was_compiling = std::exchange(is_compiling, true);
  try {
    job();
  } catch (const sycl::exception& cause) {
    failure = cause;
  } catch (const std::exception& cause) {
    failure.emplace(errc::runtime, cause.what());
  }
  is_compiling = was_compiling;
  return failure;
}

} // namespace

void compile_and_wait(const std::function<void()>& job) {
  std::optional<sycl::exception> failure;
  // A compile opens libraries. In a library's constructor, only this thread can.
  if (is_called_by_dynamic_loader()) {
    failure = run_compile(job);
  } else {
    std::mutex mutex;
    std::condition_variable ended;
    bool has_ended = false;
    std::unique_lock lock(mutex);
    pools().awaited.add([&] {
      failure = run_compile(job);
      const std::lock_guard ending(mutex);
      has_ended = true;
      ended.notify_one();
    });
    ended.wait(lock, [&] { return has_ended; });
  }
  if (failure) throw sycl::exception(*failure);
}

void compile_later(std::function<void()> job) {
  pools().background.add([job = std::move(job)] { run_compile(job); });
}

} // namespace falx::runtime
