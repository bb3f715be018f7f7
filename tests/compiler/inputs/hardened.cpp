// Host flags that instrument or harden code must leave no trace in a kernel. Exits with 0.
#include <sycl/sycl.hpp>

#include <array>
#include <cassert>
#include <cmath>
#include <cstring>

int main() {
  sycl::queue queue;
  float* out = sycl::malloc_shared<float>(8, queue);
  int threads = 0;
#ifdef _OPENMP
#pragma omp parallel num_threads(2) reduction(+ : threads)
#else
  for (int repeat = 0; repeat < 2; ++repeat)
#endif
  ++threads;
  queue
      .parallel_for(8,
                    [=](std::size_t i) {
                      const std::array<float, 4> squares{0, 1, 4, 9};
                      assert(i < 8);
                      std::array<float, 4> copy;
                      std::memcpy(copy.data(), squares.data(), (i % 4 + 1) * sizeof(float));
                      out[i] = std::sqrt(copy[i % 4]) * threads + 1;
                    })
      .wait();
  int wrong = 0;
  for (int i = 0; i < 8; ++i) wrong += std::abs(out[i] - (i % 4 * 2 + 1)) > 1e-3F;
  sycl::free(out, queue);
  return wrong;
}
