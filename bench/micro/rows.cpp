#include "rows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace micro {
namespace {

bool near(double got, double wanted, double tolerance) {
  return std::fabs(got - wanted) <= tolerance;
}

} // namespace

void report_tiny(const char* name, const timing& time, const int* counts) {
  report_latency(name, tiny_launches, time,
                 std::count(counts, counts + tiny_items, time.calls * tiny_launches) == tiny_items);
}

void report_triad(const sizes& size, const timing& time, const double* result) {
  bool right = true;
  for (std::size_t i = 0; i < size.stream; ++i)
    right &= result[i] == stream_b(i) + 0.5 * stream_c(i);
  report_rate("triad", 24e-9 * size.stream, "GB/s", time, right);
}

void report_dot(const sizes& size, const timing& time, double result) {
  double wanted = 0;
  for (std::size_t i = 0; i < size.stream; ++i) wanted += stream_b(i) * stream_c(i);
  report_rate("dot", 16e-9 * size.stream, "GB/s", time, result == wanted);
}

void report_matmul(const sizes& size, const timing& time, const float* product) {
  const std::size_t n = size.matrix;
  bool right = true;
  for (u32 sample = 0; sample < 512; ++sample) {
    const std::size_t row = sample ? scramble(sample) % n : n - 1;
    const std::size_t column = sample ? scramble(sample + 999) % n : n - 1;
    double wanted = 0;
    for (std::size_t k = 0; k < n; ++k) wanted += matrix_a(row * n + k) * matrix_b(k * n + column);
    right &= product[row * n + column] == wanted;
  }
  report_rate("matmul", 2e-9 * n * n * n, "GFLOP/s", time, right);
}

void report_nbody(const sizes& size, const timing& time, const body* accelerations) {
  const int n = size.bodies;
  bool right = true;
  for (int i = n - 1; i >= 0; i -= n / 32 + 1) {
    const body self = body_at(i);
    double x = 0, y = 0, z = 0;
    for (int j = 0; j < n; ++j) {
      const body other = body_at(j);
      const double dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      const double square = dx * dx + dy * dy + dz * dz + softening;
      const double pull = other.mass / (square * std::sqrt(square));
      x += dx * pull;
      y += dy * pull;
      z += dz * pull;
    }
    const body& got = accelerations[i];
    right &= near(got.x, x, 1e-3 * n) && near(got.y, y, 1e-3 * n) && near(got.z, z, 1e-3 * n);
  }
  report_rate("nbody", 1e-9 * n * n, "Gpair/s", time, right);
}

void report_options(const sizes& size, const timing& time, const float* calls, const float* puts) {
  const auto below = [](double d) { return 0.5 * std::erfc(-d / std::sqrt(2.0)); };
  bool right = true;
  for (auto i = static_cast<long>(size.options) - 1; i >= 0; i -= 1009) {
    const option o = option_at(i);
    const double spread = volatility * std::sqrt(double(o.years));
    const double d =
        (std::log(double(o.spot) / o.strike) + (rate + 0.5 * volatility * volatility) * o.years) /
        spread;
    const double discounted = o.strike * std::exp(-double(rate) * o.years);
    const double call = o.spot * below(d) - discounted * below(d - spread);
    right &= near(calls[i], call, 1e-3) && near(puts[i], call - o.spot + discounted, 1e-3);
  }
  report_rate("blackscholes", 1e-6 * size.options, "Mopt/s", time, right);
}

void report_mandelbrot(const sizes& size, const timing& time, const int* escape_times) {
  const std::size_t side = size.pixels;
  std::size_t sampled = 0, differing = 0;
  for (std::size_t i = 0; i < side * side; i += 997, ++sampled)
    differing += escape_times[i] != escape_time(i % side, i / side, 2.5F / side, size.iterations);
  const double iterations = std::accumulate(escape_times, escape_times + side * side, 0.0);
  // Fused multiply-adds move a few pixels at the edge of the set.
  report_rate("mandelbrot", 1e-9 * iterations, "Giter/s", time, differing * 100 < sampled);
}

void report_tree(const sizes& size, const timing& time, const u32* group_sums) {
  std::vector<u32> wanted(size.tree / group_size);
  for (std::size_t i = 0; i < size.tree; ++i) wanted[i / group_size] += scramble(i);
  report_rate("tree_reduce", 4e-9 * size.tree, "GB/s", time,
              std::equal(wanted.begin(), wanted.end(), group_sums));
}

void report_histogram(const char* name, const sizes& size, const timing& time, const u32* bins) {
  std::vector<u32> wanted(bin_count);
  for (std::size_t i = 0; i < size.histogram; ++i) ++wanted[scramble(i) % bin_count];
  report_rate(name, 1e-6 * size.histogram, "Melem/s", time,
              std::equal(wanted.begin(), wanted.end(), bins));
}

} // namespace micro
