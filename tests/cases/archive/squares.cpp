#include "kernels.hpp"

void write_squares(sycl::queue& queue, int* data, int count, int step) {
  write_ramp(queue, data, count, step);
  queue
      .parallel_for<class square>(sycl::range<1>(count), [=](sycl::id<1> i) { data[i] *= data[i]; })
      .wait_and_throw();
}
