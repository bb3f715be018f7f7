// The problems that the SYCL, OpenMP and CUDA programs all solve. Inputs are functions of the
// index, so the host can check any element of a result.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__ inline
#else
#define ANYWHERE inline
#endif

namespace micro {

using u32 = std::uint32_t;

/// Each count of work-items is a multiple of group_size and below 2^31.
struct sizes {
  std::size_t stream;
  int matrix;
  int bodies;
  std::size_t options;
  int pixels;
  int iterations;
  std::size_t tree;
  std::size_t histogram;
};

constexpr sizes cpu_sizes{1U << 25, 1024, 16384, 1U << 22, 1024, 256, 1U << 24, 1U << 22};
constexpr sizes gpu_sizes{1U << 27, 4096, 262144, 1U << 27, 8192, 1024, 1U << 27, 1U << 26};

constexpr int tile = 16;
constexpr int group_size = 256;
constexpr int bin_count = group_size;
constexpr int values_per_item = 64;
constexpr int tiny_launches = 10000;
constexpr int tiny_items = 64;

ANYWHERE u32 scramble(u32 x) {
  x = (x ^ (x >> 16)) * 0x7feb352dU;
  x = (x ^ (x >> 15)) * 0x846ca68bU;
  return x ^ (x >> 16);
}

/// In [0, 1).
ANYWHERE float fraction(u32 seed) { return float(int(scramble(seed) >> 8)) * (1.0F / 16777216); }

// Small whole numbers, so that sums of products are exact in any order.
ANYWHERE double stream_b(std::size_t i) { return double(int(i & 7)); }
ANYWHERE double stream_c(std::size_t i) { return double(int(i & 3)); }
ANYWHERE float matrix_a(std::size_t i) { return float(int(scramble(u32(i)) & 7) - 3); }
ANYWHERE float matrix_b(std::size_t i) { return float(int(scramble(u32(i) + 12345U) & 7) - 4); }

struct alignas(16) body {
  float x, y, z, mass;
};

constexpr float softening = 1e-3F;

ANYWHERE body body_at(u32 i) {
  return {fraction(4 * i), fraction(4 * i + 1), fraction(4 * i + 2), 0.5F + fraction(4 * i + 3)};
}

struct option {
  float spot, strike, years;
};

constexpr float rate = 0.02F;
constexpr float volatility = 0.3F;

ANYWHERE option option_at(u32 i) {
  const u32 bits = scramble(i);
  return {5 + float(int(bits & 1023)) * (25.F / 1024),
          1 + float(int(bits >> 10 & 1023)) * (99.F / 1024),
          0.25F + float(int(bits >> 20)) * (9.75F / 4096)};
}

/// The normal distribution function, by Abramowitz and Stegun's formula 26.2.17. `Maths` has the
/// programming model's own functions.
template <class Maths> ANYWHERE float normal_below(float d) {
  const float k = 1 / (1 + 0.2316419F * Maths::abs(d));
  const float tail =
      0.39894228F * Maths::exp(-0.5F * d * d) * k *
      (0.31938153F +
       k * (-0.356563782F + k * (1.781477937F + k * (-1.821255978F + k * 1.330274429F))));
  return d > 0 ? 1 - tail : tail;
}

/// Black and Scholes's prices.
template <class Maths> ANYWHERE void price_option(u32 i, float& call, float& put) {
  const option o = option_at(i);
  const float spread = volatility * Maths::sqrt(o.years);
  const float d =
      (Maths::log(o.spot / o.strike) + (rate + 0.5F * volatility * volatility) * o.years) / spread;
  const float n1 = normal_below<Maths>(d);
  const float n2 = normal_below<Maths>(d - spread);
  const float discounted = o.strike * Maths::exp(-rate * o.years);
  call = o.spot * n1 - discounted * n2;
  put = discounted * (1 - n2) - o.spot * (1 - n1);
}

/// The acceleration of body `i`.
template <class Maths> ANYWHERE body attraction(const body* bodies, int count, std::size_t i) {
  const body self = bodies[i];
  float x = 0, y = 0, z = 0;
#ifdef _OPENMP
#pragma omp simd reduction(+ : x, y, z)
#endif
  for (int j = 0; j < count; ++j) {
    const body other = bodies[j];
    const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    const float inverse = Maths::rsqrt(dx * dx + dy * dy + dz * dz + softening);
    const float pull = other.mass * inverse * inverse * inverse;
    x += dx * pull;
    y += dy * pull;
    z += dz * pull;
  }
  return {x, y, z, 0};
}

/// The iterations after which a pixel of the Mandelbrot set escapes.
ANYWHERE int escape_time(int column, int row, float step, int limit) {
  const float real = -2 + column * step, imaginary = -1.25F + row * step;
  float x = 0, y = 0;
  int count = 0;
  for (; count < limit && x * x + y * y <= 4; ++count) {
    const float next_x = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next_x;
  }
  return count;
}

} // namespace micro
