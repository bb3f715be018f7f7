// A product of halves, tiled through local memory. Each of a group's four warps sums a quarter of
// its tile, in blocks of 16 by 16.
#pragma once

#include <chrono>
#include <cstdio>
#include <vector>

inline constexpr int tile = 64;
inline constexpr int depth = 32;
/// Keeps a column of a tile out of one bank.
inline constexpr int padding = 8;
inline constexpr int group_size = 128;

inline float factor_at(std::size_t index) { return float(index % 7) - 3; }

/// `multiply` runs the product of two copies of factor_at() and waits, and `read` gives one sum.
template <class Multiply, class Read>
int report(std::size_t n, const Multiply& multiply, const Read& read) {
  double best = 1e9;
  for (int run = 0; run < 30; ++run) {
    const auto start = std::chrono::steady_clock::now();
    multiply();
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    best = time.count() < best ? time.count() : best;
  }
  for (std::size_t index = 0; index < n * n; index += n * n / 61) {
    float wanted = 0;
    for (std::size_t k = 0; k < n; ++k)
      wanted += factor_at(index / n * n + k) * factor_at(k * n + index % n);
    if (read(index) != wanted) return std::printf("element %zu is wrong\n", index), 1;
  }
  std::printf("%.0f GFLOP/s\n", 2e-9 * double(n * n * n) / best);
  return 0;
}
