// Adds two vectors on the best device.
#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  sycl::queue queue;
  constexpr std::size_t count = 1024;
  float* a = sycl::malloc_shared<float>(count, queue);
  float* b = sycl::malloc_shared<float>(count, queue);
  for (std::size_t i = 0; i < count; ++i) a[i] = b[i] = static_cast<float>(i);

  queue.parallel_for(count, [=](sycl::id<1> i) { a[i] += b[i]; }).wait();

  const std::string device = queue.get_device().get_info<sycl::info::device::name>();
  std::printf("21 + 21 = %g on %s\n", a[21], device.c_str());
  sycl::free(a, queue);
  sycl::free(b, queue);
}
