// Only a kernel calls `middle`, so nothing in the host's code would make the linker look for it.
#include <sycl/sycl.hpp>

SYCL_EXTERNAL int middle(int value);

extern "C" int answer() {
  sycl::queue queue;
  int* value = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *value = middle(20); }).wait();
  const int result = *value;
  sycl::free(value, queue);
  return result;
}
