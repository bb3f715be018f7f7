// Depends on the device's macro only through the module that it imports.
module;
#include <sycl/sycl.hpp>
export module launch;
export import sides;

export template <class Function> int on_device(Function function) {
  sycl::queue queue;
  int* slot = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *slot = function(); }).wait_and_throw();
  const int value = *slot;
  sycl::free(slot, queue);
  return value;
}

export int own_kernel() {
  return on_device([] { return side(); });
}
