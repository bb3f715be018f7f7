// Which cache lines the pool's threads share. They share nothing but atomics, and what lies beside
// those or never changes.
#pragma once

#include <cstddef>

namespace falx::test {

struct traffic {
  /// The lines that the calling thread has touched, and the most that any other has.
  std::size_t own_lines = 0;
  std::size_t most_other_lines = 0;
  /// The most threads that have written one line.
  std::size_t most_writers = 0;
};

/// Since the last call.
traffic take_traffic();

} // namespace falx::test
