// Kernels that the host and the device would see differently.
#include <sycl/sycl.hpp>

// clang-format off
void launch(sycl::handler& h, int* first, int* second) {
  h.single_task([=] {
#ifdef __SYCL_DEVICE_ONLY__
    *first = 1, *second = 2;
#else
    *second = 2, *first = 1;
#endif
  });
#ifndef __SYCL_DEVICE_ONLY__
  h.single_task([] {});
#endif
}
