// Times gemm and a 3-D FFT through the maths interface, on zeros.
#include "timing.hpp"

#include <oneapi/mkl.hpp>

int main() try {
  namespace mkl = oneapi::mkl;
  sycl::queue queue(sycl::property::queue::in_order{});
  const auto wait = [&] { queue.wait_and_throw(); };
  const auto zeros = [&](std::size_t count) {
    float* memory = sycl::malloc_device<float>(count, queue);
    queue.fill(memory, 0.F, count);
    return memory;
  };

  constexpr std::size_t n = gemm_side, side = fft_side;
  float *a = zeros(n * n), *b = zeros(n * n), *c = zeros(n * n);
  constexpr auto plain = mkl::transpose::nontrans;
  report(
      "gemm",
      [&] {
        mkl::blas::column_major::gemm(queue, plain, plain, n, n, n, 1.F, a, n, b, n, 0.F, c, n);
      },
      wait);

  auto* cube = reinterpret_cast<std::complex<float>*>(zeros(2 * side * side * side));
  mkl::dft::descriptor<mkl::dft::precision::SINGLE, mkl::dft::domain::COMPLEX> plan(
      {fft_side, fft_side, fft_side});
  plan.commit(queue);
  report("fft", [&] { mkl::dft::compute_forward(plan, cube); }, wait);
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
