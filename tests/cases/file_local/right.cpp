#include "launchers.hpp"

namespace {
struct step {
  int* data;
  void operator()(sycl::id<1> i) const { data[i] -= 4; }
};
} // namespace

static void scale(sycl::queue& queue, int* data, int count) {
  queue.parallel_for(sycl::range<1>(count), [=](sycl::id<1> i) { data[i] *= 7; });
}

void right_functor(sycl::queue& queue, int* data, int count) {
  queue.parallel_for(sycl::range<1>(count), step{data});
}
void right_lambda(sycl::queue& queue, int* data, int count) { scale(queue, data, count); }
