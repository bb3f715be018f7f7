// The threads that compile. Each has a large stack and the default floating-point mode, so code
// does not depend on the thread that asked for it.
#pragma once

#include <cfenv>
#include <functional>

namespace falx::runtime {

/// Starts the job at once, and throws the sycl::exception that it throws.
void compile_and_wait(const std::function<void()>& job);

/// Jobs start in order, on at most half of the cores. `job` must not throw. A fork and the end of
/// the process wait for them.
void compile_later(std::function<void()> job);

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
