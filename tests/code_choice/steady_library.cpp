// Returns while better code for its kernel, and a guess at its other kernel, are being compiled.
#include <sycl/sycl.hpp>

extern "C" [[gnu::visibility("default")]] unsigned run_steadily(unsigned divisor) {
  constexpr unsigned items = 1 << 20;
  const sycl::device device;
  sycl::queue queue(sycl::context(device), device);
  auto* const out = sycl::malloc_shared<unsigned>(1, queue);
  for (int launch = 0; launch < 5; ++launch)
    queue
        .parallel_for(items,
                      [=](sycl::id<1> i) {
                        if (i == items - 1) *out = unsigned(i) / divisor;
                      })
        .wait();
  if (divisor == 0) queue.single_task([=] { *out = 0; }).wait();
  const unsigned result = *out;
  sycl::free(out, queue);
  return result;
}
