// Estimates pi with a reduction into a buffer.
#include <sycl/sycl.hpp>

#include <cstdint>
#include <cstdio>

/// Kernels call ordinary functions, with no mark on them. This is the SplitMix64 generator's mix.
std::uint64_t random_bits(std::uint64_t seed) {
  std::uint64_t x = (seed + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

int main() {
  constexpr std::size_t darts = 1 << 24;
  unsigned hits = 0;
  {
    sycl::buffer<unsigned> total(&hits, 1);
    sycl::queue{}.submit([&](sycl::handler& handler) {
      handler.parallel_for(sycl::range<1>(darts), sycl::reduction(total, handler, sycl::plus<>()),
                           [](sycl::id<1> dart, auto& inside) {
                             const std::uint64_t bits = random_bits(dart);
                             const sycl::float2 point =
                                 sycl::uint2(bits, bits >> 32).convert<float>() * 0x1p-32F;
                             inside += sycl::dot(point, point) < 1;
                           });
    });
  } // The buffer's destructor waits for the kernel and writes `hits`.
  std::printf("pi is about %.2f\n", 4.0 * hits / darts);
}
