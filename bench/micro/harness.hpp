// Timing and reporting. A program built on this is run as
//
//   PROGRAM cpu|gpu [GROUP...]
//
// and prints `row value unit` for each row, or `row FAIL unit` and status 1 for a wrong result.
// Every time is the host's wall clock from submission to completion, with the inputs already on the
// device.
#pragma once

#include "problems.hpp"

#include <functional>
#include <vector>

namespace micro {

struct group {
  const char* name;
  std::function<void(const sizes&)> run;
};

struct program {
  /// Runs one kernel in a fresh process, and calls `done` with the result, 42, before any
  /// tear-down.
  std::function<void(bool gpu, void (*done)(int result))> first_kernel;
  /// Opens the device.
  std::function<void(bool gpu)> start;
  std::vector<group> groups;
};

/// Returns the exit status.
int run(int argc, char** argv, const program& benchmarks);

struct timing {
  double first;  ///< Seconds of the first call, which includes any compilation.
  double median; ///< Seconds of the later ones.
  int calls;
};

/// After the first call and 0.3 seconds of untimed ones, at least 3 and at most `most` more, for
/// about 0.7 seconds.
timing timed(const std::function<void()>& work, std::size_t most = 31);

/// Prints a rate, `amount` a second, and a row NAME_first with the first call's time.
void report_rate(const char* name, double amount, const char* unit, const timing& time, bool right);
/// Prints the time of each of `count` operations.
void report_latency(const char* name, int count, const timing& time, bool right);

} // namespace micro
