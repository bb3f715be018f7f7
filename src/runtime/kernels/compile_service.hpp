// The threads that compile. Each has a large stack and the default floating-point mode, so code
// does not depend on the thread that asked for it.
#pragma once

#include <cfenv>
#include <chrono>
#include <functional>
#include <string_view>

namespace falx::runtime {

/// Starts the job at once, and throws the sycl::exception that it throws. If that takes long, a
/// terminal is told that the program waits for `kernel_name`.
void compile_and_wait(std::string_view kernel_name, const std::function<void()>& job);
/// In all such calls so far.
std::chrono::nanoseconds time_spent_waiting();

/// The most urgent comes first.
enum class urgency {
  foreseen, ///< The last run of this command needed it.
  guessed,  ///< A launch may soon have to wait for it. The latest guess goes first.
  better,   ///< Launches run slower code meanwhile.
  trial,    ///< It may turn out to be better.
};

/// The job runs when a background thread is free, and what it throws is only logged. A fork waits
/// for the jobs that have started. The end of the process drops all.
///
/// Where there is no such thread, the caller waits for the job.
void compile_later(urgency, std::function<void()> job);

/// The same for a job that is to take no time from the program: it runs only on a core that would
/// be idle. It counts neither for wait_for_background nor as unfinished.
void compile_when_idle(std::function<void()> job);

/// Waits until no job is left, or for so long.
void wait_for_background(std::chrono::nanoseconds patience);

/// FALX_COMPILE_THREADS, or else what the process's share of the cores allows.
std::size_t background_threads();
/// From now on callers wait for their jobs.
void stop_compiling_in_background();

/// A compile has reached the cache.
void note_progress();
/// Whether the process is ending with jobs unfinished, and with no such progress.
bool ends_without_progress();

/// `step` runs when the process starts to end, while drivers still work and no job is using one.
/// The last to be given runs first.
void before_exit(void (*step)());

/// While one lives, a background job uses nothing that ends with the process, so the end of the
/// process does not wait for it.
class exit_allowed {
public:
  exit_allowed();
  exit_allowed(const exit_allowed&) = delete;
  exit_allowed& operator=(const exit_allowed&) = delete;
  ~exit_allowed() { resume(); }

  /// Gives the job up, by an exception of no standard type, if the process is ending.
  void go_on();

private:
  bool resume();
  bool is_allowed_;
};

template <class Step> auto unless_exiting(const Step& step) {
  exit_allowed allowed;
  auto result = step();
  allowed.go_on();
  return result;
}

/// While one lives, the thread rounds to nearest, keeps denormals and traps nothing.
class default_float_mode {
public:
  default_float_mode() {
    std::fegetenv(&former_);
    std::fesetenv(FE_DFL_ENV);
  }
  default_float_mode(const default_float_mode&) = delete;
  default_float_mode& operator=(const default_float_mode&) = delete;
  ~default_float_mode() { std::fesetenv(&former_); }

private:
  std::fenv_t former_{};
};

} // namespace falx::runtime
