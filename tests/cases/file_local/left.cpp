#include "launchers.hpp"

namespace {
struct step {
  int* data;
  void operator()(sycl::id<1> i) const { data[i] += 10; }
};
} // namespace

static void scale(sycl::queue& queue, int* data, int count) {
  queue.parallel_for(sycl::range<1>(count), [=](sycl::id<1> i) { data[i] *= 3; });
}

void left_functor(sycl::queue& queue, int* data, int count) {
  queue.parallel_for(sycl::range<1>(count), step{data});
}
void left_lambda(sycl::queue& queue, int* data, int count) { scale(queue, data, count); }
