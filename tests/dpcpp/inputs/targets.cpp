// Each pass leaves a number of its own in the kernel and in a function of another file.
#include <sycl/sycl.hpp>

#include <cstdio>

#if defined(__NVPTX__)
#define MARK (1'000'000 + __SYCL_CUDA_ARCH__)
#elif defined(__AMDGCN__) && defined(__gfx90a__) && defined(__GFX9__)
#define MARK (2'000'000 + __AMDGCN_WAVEFRONT_SIZE)
#elif defined(__SPIR__)
#define MARK 3'000'000
#else
#define MARK 4'000'000
#endif

SYCL_EXTERNAL int far_mark();

#ifdef FAR
int far_mark() { return 10 * MARK; }
#else
int main() {
  sycl::queue queue;
  int* const out = sycl::malloc_shared<int>(1, queue);
  queue.single_task<class marks>([=] { *out = MARK + far_mark(); }).wait();
  std::printf("%d\n", *out);
}
#endif
