// Built twice, the second time with its kernels further down the file, after another lambda.
#include <sycl/sycl.hpp>

#include <cstdio>

#ifdef MOVED
#line 100
#endif

namespace {
sycl::ext::oneapi::experimental::device_global<int> total{40};
} // namespace

int main() {
  sycl::queue queue(sycl::property::queue::in_order{});
  int* const out = sycl::malloc_shared<int>(1, queue);
#ifdef MOVED
  [unused = 1.5] { return unused; }();
#endif
  queue.single_task([] { total = total + 1; });
  queue.single_task([=] { *out = total + 1; }).wait();
  std::puts(*out == 42 ? "right" : "wrong");
  sycl::free(out, queue);
}
