// What the two programs share: the sizes, and how a call is timed.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>

inline constexpr int gemm_side = 2048;
inline constexpr int fft_side = 256;

/// Prints the least time of one call, over several runs of ten.
template <class Call, class Wait>
void report(const char* name, const Call& call, const Wait& wait) {
  double best = 1e9;
  for (int run = 0; run < 10; ++run) {
    const auto start = std::chrono::steady_clock::now();
    for (int repeat = 0; repeat < 10; ++repeat) call();
    wait();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    best = std::min(best, time.count() / 10);
  }
  std::printf("%s %.1f us\n", name, best);
}
