// tuned_program LAUNCHES: launches one kernel so often and two others once, and checks the result.
// With FALX_TEST_DRIFT, the range of that kernel grows a little every ten launches. With
// FALX_TEST_LARGE, it is long enough for a CPU to time, and one with local memory follows as often.
#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

int main(int, char** argv) try {
  const bool is_large = std::getenv("FALX_TEST_LARGE") != nullptr;
  const std::size_t count = is_large ? 1 << 22 : 1 << 17;
  const int launches = std::stoi(argv[1]);
  sycl::queue queue(sycl::property::queue::in_order{});
  const std::size_t drift = std::getenv("FALX_TEST_DRIFT") ? 64 : 0;
  int* const data = sycl::malloc_shared<int>(2 * count, queue);
  queue.parallel_for<class fill>(2 * count, [=](sycl::id<1> i) { data[i] = 1; });
  for (int launch = 0; launch < launches; ++launch)
    queue.parallel_for<class step>(sycl::nd_range<1>(count + launch / 10 * drift, 64),
                                   [=, divisor = launches](sycl::nd_item<1> item) {
                                     data[item.get_global_id(0)] += 2 * launches / divisor;
                                   });
  // Each work-item keeps a value across a barrier, beside the group's local memory.
  for (int launch = 0; is_large && launch < launches; ++launch)
    queue.submit([&](sycl::handler& handler) {
      const sycl::local_accessor<int> slots(64, handler);
      handler.parallel_for<class mirror>(sycl::nd_range<1>(count, 64), [=](sycl::nd_item<1> item) {
        const int self = item.get_local_id(0), own = data[item.get_global_id(0)];
        slots[self] = self;
        data[item.get_global_id(0)] = 0;
        sycl::group_barrier(item.get_group());
        data[item.get_global_id(0)] = own + slots[63 - self] + self - 63;
      });
    });
  queue.parallel_for<class last>(count, [=](sycl::id<1> i) { data[i] -= 2 * launches; }).wait();
  std::puts(std::count(data, data + count, 1) == std::ptrdiff_t(count) ? "right" : "wrong");
  sycl::free(data, queue);
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
