// What tuning may cost the whole process: a fiftieth of its time. All times are nanoseconds.
#pragma once

#include "runtime/trace/span.hpp"

#include <algorithm>
#include <atomic>

namespace falx::runtime {

class tuning_budget {
public:
  static double left() {
    return static_cast<double>(std::max(elapsed(), expected_.load())) / 50 - spent_;
  }
  /// A negative amount corrects an estimate.
  static void spend(double amount) { spent_ += amount; }

  static std::uint64_t elapsed() { return trace::now() - start_; }
  /// The last run of the same command took so long.
  static void expect(std::uint64_t duration) { expected_ = duration; }

  /// The process ends with a contest still open.
  static void note_unfinished() { is_unfinished_ = true; }
  static bool is_unfinished() { return is_unfinished_; }

private:
  static inline std::atomic<bool> is_unfinished_ = false;
  static inline const std::uint64_t start_ = trace::now();
  static inline std::atomic<std::uint64_t> expected_ = 0;
  static inline std::atomic<double> spent_ = 0;
};

} // namespace falx::runtime
