#include "kernels.hpp"

void write_ramp(sycl::queue& queue, int* data, int count, int step) {
  queue.parallel_for(sycl::range<1>(count), [=](sycl::id<1> i) { data[i] = int(i) * step; })
      .wait_and_throw();
}
