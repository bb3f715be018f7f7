// The micro-benchmarks as the plain loops that a C++ programmer would write, with no intrinsics. A
// kernel is one parallel region, in a function whose arguments the optimiser can see.
#include "rows.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <stdexcept>

namespace micro {
namespace {

/// Page-aligned, and first touched by the threads that will use it.
template <class T, class Make> auto array_of(std::size_t count, const Make& make) {
  constexpr std::align_val_t page{4096};
  const auto release = [](T* memory) { operator delete(memory, page); };
  auto* data = static_cast<T*>(operator new(count * sizeof(T), page));
#pragma omp parallel for
  for (std::size_t i = 0; i < count; ++i) data[i] = make(i);
  return std::unique_ptr<T, decltype(release)>(data, release);
}

template <class T> auto zeros(std::size_t count) {
  return array_of<T>(count, [](std::size_t) { return T{}; });
}

struct maths {
  static float abs(float x) { return std::fabs(x); }
  static float exp(float x) { return std::exp(x); }
  static float log(float x) { return std::log(x); }
  static float sqrt(float x) { return std::sqrt(x); }
  static float rsqrt(float x) { return 1 / std::sqrt(x); }
};

void add_to_each(int* counts, int amount) {
#pragma omp parallel for firstprivate(counts, amount)
  for (int i = 0; i < tiny_items; ++i) counts[i] += amount;
}

void triad(double* a, const double* b, const double* c, std::size_t n) {
#pragma omp parallel for simd
  for (std::size_t i = 0; i < n; ++i) a[i] = b[i] + 0.5 * c[i];
}

double dot(const double* b, const double* c, std::size_t n) {
  double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (std::size_t i = 0; i < n; ++i) sum += b[i] * c[i];
  return sum;
}

void multiply(const float* a, const float* b, float* c, std::size_t n) {
#pragma omp parallel for collapse(2) firstprivate(a, b, c, n)
  for (std::size_t row = 0; row < n; row += tile)
    for (std::size_t column = 0; column < n; column += tile) {
      float sum[tile][tile] = {}, tile_a[tile][tile], tile_b[tile][tile];
      for (std::size_t first = 0; first < n; first += tile) {
        for (int y = 0; y < tile; ++y)
          for (int x = 0; x < tile; ++x) {
            tile_a[y][x] = a[(row + y) * n + first + x];
            tile_b[y][x] = b[(first + y) * n + column + x];
          }
        for (int y = 0; y < tile; ++y)
          for (int k = 0; k < tile; ++k)
#pragma omp simd
            for (int x = 0; x < tile; ++x) sum[y][x] += tile_a[y][k] * tile_b[k][x];
      }
      for (int y = 0; y < tile; ++y)
        for (int x = 0; x < tile; ++x) c[(row + y) * n + column + x] = sum[y][x];
    }
}

void accelerate(const body* bodies, body* accelerations, int n) {
#pragma omp parallel for firstprivate(bodies, accelerations, n)
  for (int i = 0; i < n; ++i) accelerations[i] = attraction<maths>(bodies, n, i);
}

void price(float* call, float* put, std::size_t n) {
#pragma omp parallel for simd
  for (std::size_t i = 0; i < n; ++i) price_option<maths>(i, call[i], put[i]);
}

void draw(int* out, int n, float step, int limit) {
#pragma omp parallel for schedule(dynamic) firstprivate(out, n, step, limit)
  for (int y = 0; y < n; ++y)
    for (int x = 0; x < n; ++x) out[std::size_t(y) * n + x] = escape_time(x, y, step, limit);
}

void reduce_groups(const u32* in, u32* out, std::size_t n) {
#pragma omp parallel for firstprivate(in, out)
  for (std::size_t group = 0; group < n / group_size; ++group) {
    u32 partial[group_size];
    std::copy_n(in + group * group_size, group_size, partial);
    for (int width = group_size / 2; width > 0; width /= 2)
      for (int i = 0; i < width; ++i) partial[i] += partial[i + width];
    out[group] = partial[0];
  }
}

void count_together(const u32* in, u32* bins, std::size_t n) {
#pragma omp parallel for firstprivate(in, bins)
  for (std::size_t i = 0; i < n; ++i) {
#pragma omp atomic
    ++bins[in[i] % bin_count];
  }
}

/// A group runs on one thread, so its own bins need no atomics.
void count_in_groups(const u32* in, u32* bins, std::size_t n) {
#pragma omp parallel for firstprivate(in, bins)
  for (std::size_t first = 0; first < n; first += group_size * values_per_item) {
    u32 own_bins[bin_count] = {};
    for (int k = 0; k < group_size * values_per_item; ++k) ++own_bins[in[first + k] % bin_count];
    for (int bin = 0; bin < bin_count; ++bin) {
#pragma omp atomic
      bins[bin] += own_bins[bin];
    }
  }
}

void first_kernel(bool, void (*done)(int)) {
  int counts[tiny_items] = {};
  add_to_each(counts, 42);
  done(counts[tiny_items - 1]);
}

void start(bool gpu) {
  if (gpu) throw std::runtime_error("the OpenMP program runs on the CPU only");
}

void launches(const sizes&) {
  const auto empty_region = [] {
#pragma omp parallel
    asm volatile("" ::: "memory");
  };
  report_latency("roundtrip", 1, timed(empty_region, 5001), true);

  int counts[tiny_items] = {};
  const timing time = timed([&] {
    for (int launch = 0; launch < tiny_launches; ++launch) add_to_each(counts, 1);
  });
  report_tiny("tiny_inorder", time, counts);
}

void stream(const sizes& size) {
  const std::size_t n = size.stream;
  const auto a = zeros<double>(n);
  const auto b = array_of<double>(n, stream_b), c = array_of<double>(n, stream_c);
  report_triad(size, timed([&] { triad(a.get(), b.get(), c.get(), n); }), a.get());
  double sum = 0;
  const timing time = timed([&] { sum = dot(b.get(), c.get(), n); });
  report_dot(size, time, sum);
}

void matmul(const sizes& size) {
  const std::size_t n = size.matrix;
  const auto a = array_of<float>(n * n, matrix_a), b = array_of<float>(n * n, matrix_b);
  const auto c = zeros<float>(n * n);
  report_matmul(size, timed([&] { multiply(a.get(), b.get(), c.get(), n); }), c.get());
}

void nbody(const sizes& size) {
  const auto bodies = array_of<body>(size.bodies, body_at);
  const auto out = zeros<body>(size.bodies);
  report_nbody(size, timed([&] { accelerate(bodies.get(), out.get(), size.bodies); }), out.get());
}

void blackscholes(const sizes& size) {
  const auto calls = zeros<float>(size.options), puts = zeros<float>(size.options);
  report_options(size, timed([&] { price(calls.get(), puts.get(), size.options); }), calls.get(),
                 puts.get());
}

void mandelbrot(const sizes& size) {
  const int n = size.pixels;
  const auto image = zeros<int>(std::size_t(n) * n);
  report_mandelbrot(size, timed([&] { draw(image.get(), n, 2.5F / n, size.iterations); }),
                    image.get());
}

void tree_reduce(const sizes& size) {
  const auto values = array_of<u32>(size.tree, scramble);
  const auto sums = zeros<u32>(size.tree / group_size);
  report_tree(size, timed([&] { reduce_groups(values.get(), sums.get(), size.tree); }), sums.get());
}

void histogram(const sizes& size) {
  const auto values = array_of<u32>(size.histogram, scramble);
  const auto bins = zeros<u32>(bin_count);
  for (const auto count : {count_together, count_in_groups}) {
    const timing time = timed([&] {
      std::fill_n(bins.get(), bin_count, 0);
      count(values.get(), bins.get(), size.histogram);
    });
    report_histogram(count == count_together ? "hist_global" : "hist_local", size, time,
                     bins.get());
  }
}

} // namespace
} // namespace micro

int main(int argc, char** argv) {
  using namespace micro;
  return run(argc, argv, {first_kernel, start, MICRO_GROUPS});
}
