// Spinning and sleeping.
#pragma once

#include "support/processor.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <cstdint>
#include <ctime>

namespace falx::cpu {

/// Two 64-byte lines, since CPUs fetch them in pairs.
inline constexpr std::size_t cache_line = 128;

/// They only steer choices, so a nominal rate will do.
using ticks = std::uint64_t;
inline constexpr ticks microsecond = 2500;
inline ticks now() { return processor::ticks(); }

class spinner {
public:
  explicit spinner(ticks patience) : patience_(patience) {}

  /// Pauses for a moment. False once the patience has run out.
  bool spin() {
    processor::pause();
    return elapsed() < patience_;
  }
  ticks elapsed() const { return now() - start_; }
  void restart() { start_ = now(); }

private:
  ticks patience_;
  ticks start_ = now();
};

/// May return for no reason.
template <class T>
void sleep_while(const std::atomic<T>& word, T value, const timespec* timeout = nullptr) {
  static_assert(sizeof(T) == sizeof(std::uint32_t));
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, timeout);
}

template <class T> void wake_sleepers(const std::atomic<T>& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

} // namespace falx::cpu
