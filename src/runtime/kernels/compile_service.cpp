#include "runtime/kernels/compile_service.hpp"

#include "runtime/errors.hpp"
#include "runtime/platform/shutdown.hpp"
#include "support/error.hpp"
#include "support/local_rank.hpp"
#include "support/log.hpp"
#include "support/race_detector.hpp"
#include "support/settings.hpp"
#include "support/shared_library.hpp"
#include "support/thread_pool.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

namespace falx::runtime {
namespace {

/// LLVM recurses over a kernel's expressions and loops. Only what is touched takes memory.
constexpr std::size_t compile_stack_bytes = 64 << 20;
/// Each holds a module of LLVM's, so this bounds their memory.
constexpr std::size_t most_background_threads = 16;
/// They yield to the program's own threads, yet still get on beside those.
constexpr int background_niceness = 5;
constexpr std::chrono::seconds longest_silent_wait{2};
constexpr std::chrono::seconds longest_wait_for_jobs{30};

struct abandoned {};

thread_local bool is_compiling = false;
thread_local bool is_in_background = false;

std::size_t spare_cores() {
  const std::size_t ranks = rank_that_shares_the_node().value_or(local_rank{}).count.value_or(1);
  return std::clamp<std::size_t>(CPU_COUNT(&starting_cpus()) / ranks, 2,
                                 most_background_threads + 1) -
         1;
}

std::optional<sycl::exception> run_compile(const std::function<void()>& job) {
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

void note_failure(const std::optional<sycl::exception>& failure) {
  if (failure) log::note(log::topic::jit, "keeping the code that there is: ", failure->what());
}

/// For good: a thread may not raise its priority again.
void yield_to_program(bool wholly) {
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + background_niceness);
  if (const sched_param none{}; wholly) pthread_setschedparam(pthread_self(), SCHED_IDLE, &none);
}

struct service {
  using job_lists = std::array<std::deque<std::function<void()>>, 4>;

  static service& get() {
    static service* const only = [] {
      auto* const made = new service;
      // A compile holds locks that a child would never see released. A driver's compiler may itself
      // fork.
      pthread_atfork([] { only->pause(); }, [] { only->go_on(); },
                     [] { only->restart_in_child(); });
      std::atexit([] { only->close(); });
      at_shutdown([] { only->close(); });
      return made;
    }();
    return *only;
  }

  void run_next(bool when_idle) {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return pauses == 0; });
    auto* const list = when_idle ? &waiting_for_idle
                                 : std::ranges::find_if_not(waiting, &job_lists::value_type::empty);
    if (when_idle ? list->empty() : list == waiting.end()) return;
    auto job = std::make_unique<std::function<void()>>(std::move(list->front()));
    list->pop_front();
    ++running;
    running_when_idle += when_idle;
    ++using_drivers;
    lock.unlock();

    if (!std::exchange(is_in_background, true)) yield_to_program(when_idle);
    try {
      note_failure(run_compile(*job));
      job.reset();
    } catch (const abandoned&) {
      // What it holds could be released only through a driver.
      const std::lock_guard relock(mutex);
      abandoned_jobs.push_back(std::move(job));
    }
    lock.lock();
    --running;
    running_when_idle -= when_idle;
    --using_drivers;
    changed.notify_all();
  }

  bool is_busy() const {
    return running != running_when_idle ||
           !std::ranges::all_of(waiting, &job_lists::value_type::empty);
  }

  void pause() {
    if (is_compiling) return;
    std::unique_lock lock(mutex);
    ++pauses;
    changed.wait_for(lock, longest_wait_for_jobs, [&] { return running == 0; });
  }

  void go_on() {
    if (is_compiling) return;
    const std::lock_guard lock(mutex);
    --pauses;
    changed.notify_all();
  }

  void restart_in_child() {
    const std::vector<void (*)()> steps = exit_steps;
    new (this) service(threads);
    exit_steps = steps;
  }

  void close() {
    job_lists dropped;
    job_lists::value_type dropped_for_idle;
    std::unique_lock lock(mutex);
    if (std::exchange(is_closed, true) || is_compiling) return;
    was_cut_short = is_busy();
    dropped.swap(waiting);
    dropped_for_idle.swap(waiting_for_idle);
    changed.wait_for(lock, longest_wait_for_jobs, [&] { return using_drivers == 0; });
    const std::vector<void (*)()> steps = exit_steps;
    lock.unlock();
    for (const auto step : steps) step();
  }

  explicit service(std::size_t count = wanted_threads()) : threads(count) {}

  static std::size_t wanted_threads() try {
    const auto chosen = settings::number("FALX_COMPILE_THREADS", 0, 256);
    return chosen ? *chosen : spare_cores();
  } catch (const setting_error& cause) {
    fail(errc::invalid, cause.what());
  }

  std::atomic<std::size_t> threads;
  thread_pool awaited{{"falx-compile", 64, compile_stack_bytes, true}};
  thread_pool background{{"falx-improve", threads, compile_stack_bytes, true}};
  thread_pool idle{{"falx-try", threads, compile_stack_bytes, true}};

  std::mutex mutex;
  std::condition_variable changed;
  job_lists waiting;
  job_lists::value_type waiting_for_idle;
  std::vector<std::unique_ptr<std::function<void()>>> abandoned_jobs;
  std::vector<void (*)()> exit_steps;
  std::size_t running = 0;
  std::size_t running_when_idle = 0;
  /// Of those that run, the ones that the end of the process must wait for.
  std::size_t using_drivers = 0;
  std::size_t pauses = 0;
  bool is_closed = false;
  bool was_cut_short = false;
  std::atomic<bool> has_progressed = false;
  std::atomic<std::chrono::nanoseconds::rep> waited = 0;
};

void tell_of_waiting(std::string_view kernel_name) {
  static std::atomic<bool> has_told = false;
  if (isatty(STDERR_FILENO) != 0 && !has_told.exchange(true))
    log::write(log::topic::jit, concat("compiling kernel ", kernel_name,
                                       ", which later runs will find in the cache"));
}

} // namespace

void compile_and_wait(std::string_view kernel_name, const std::function<void()>& job) {
  std::optional<sycl::exception> failure;
  // A compile opens libraries. In a library's constructor, only this thread can.
  if (is_compiling || is_called_by_dynamic_loader()) {
    failure = run_compile(job);
  } else {
    std::mutex mutex;
    std::condition_variable ended;
    bool has_ended = false;
    const auto start = std::chrono::steady_clock::now();
    std::unique_lock lock(mutex);
    service::get().awaited.add([&] {
      failure = run_compile(job);
      const std::lock_guard ending(mutex);
      has_ended = true;
      ended.notify_one();
    });
    if (!ended.wait_for(lock, longest_silent_wait, [&] { return has_ended; }) &&
        !kernel_name.empty())
      tell_of_waiting(kernel_name);
    ended.wait(lock, [&] { return has_ended; });
    service::get().waited += (std::chrono::steady_clock::now() - start).count();
  }
  if (failure) throw sycl::exception(*failure);
}

void compile_later(urgency rank, std::function<void()> job) {
  service& shared = service::get();
  {
    const std::lock_guard lock(shared.mutex);
    if (shared.is_closed) return;
    if (shared.threads != 0) {
      auto& list = shared.waiting[static_cast<std::size_t>(rank)];
      list.insert(rank == urgency::guessed ? list.begin() : list.end(), std::move(job));
      shared.background.add([&shared] { shared.run_next(false); });
      return;
    }
  }
  compile_and_wait({}, [&] { note_failure(run_compile(job)); });
}

void compile_when_idle(std::function<void()> job) {
  if (background_threads() == 0) return compile_later(urgency::trial, std::move(job));
  service& shared = service::get();
  const std::lock_guard lock(shared.mutex);
  if (shared.is_closed) return;
  shared.waiting_for_idle.push_back(std::move(job));
  shared.idle.add([&shared] { shared.run_next(true); });
}

void wait_for_background(std::chrono::nanoseconds patience) {
  service& shared = service::get();
  std::unique_lock lock(shared.mutex);
  shared.changed.wait_for(lock, patience, [&] { return !shared.is_busy(); });
}

std::chrono::nanoseconds time_spent_waiting() {
  return std::chrono::nanoseconds(service::get().waited);
}

std::size_t background_threads() { return service::get().threads; }
void stop_compiling_in_background() { service::get().threads = 0; }

bool ends_without_progress() {
  return service::get().was_cut_short && !service::get().has_progressed;
}

void before_exit(void (*step)()) {
  service& shared = service::get();
  const std::lock_guard lock(shared.mutex);
  shared.exit_steps.insert(shared.exit_steps.begin(), step);
}

exit_allowed::exit_allowed() : is_allowed_(is_in_background) {
  if (!is_allowed_) return;
  service& shared = service::get();
  const std::lock_guard lock(shared.mutex);
  --shared.using_drivers;
  shared.changed.notify_all();
}

bool exit_allowed::resume() {
  if (!std::exchange(is_allowed_, false)) return true;
  service& shared = service::get();
  const std::lock_guard lock(shared.mutex);
  ++shared.using_drivers;
  return !shared.is_closed;
}

void exit_allowed::go_on() {
  if (!resume()) throw abandoned();
}

void note_progress() { service::get().has_progressed = true; }

} // namespace falx::runtime
