// Multiplies two matrices through the oneAPI maths interface: by cuBLAS on an NVIDIA GPU, and by
// OpenBLAS on the CPU.
#include <oneapi/mkl.hpp>
#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  namespace mkl = oneapi::mkl;
  constexpr std::size_t n = 256;
  sycl::queue queue{sycl::property::queue::in_order{}};
  float* a = sycl::malloc_device<float>(n * n, queue);
  float* b = sycl::malloc_device<float>(n * n, queue);
  float* c = sycl::malloc_device<float>(n * n, queue);
  queue.fill(a, 2.F, n * n);
  queue.fill(b, 3.F, n * n);

  try {
    mkl::blas::row_major::gemm(queue, mkl::transpose::nontrans, mkl::transpose::nontrans, n, n, n,
                               1.F, a, n, b, n, 0.F, c, n);
    float corner = 0;
    queue.copy(c, &corner, 1).wait();
    std::printf("256 x 2 x 3 = %g\n", corner);
  } catch (const mkl::exception& lack) {
    std::printf("skipped: %s\n", lack.what());
  }
  queue.wait();
  for (float* memory : {a, b, c}) sycl::free(memory, queue);
}
