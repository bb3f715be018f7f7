// A library whose constructor runs a kernel, while dlopen holds the dynamic loader's lock.
#include <sycl/queue.hpp>
#include <sycl/usm.hpp>

namespace {

int compute() {
  sycl::queue queue;
  int* const slot = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *slot = 42; }).wait();
  const int result = *slot;
  sycl::free(slot, queue);
  return result;
}

} // namespace

extern "C" [[gnu::visibility("default")]] const int constructed = compute();
