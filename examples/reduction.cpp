// Finds the sum and the greatest of a million numbers in one kernel.
#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  constexpr std::size_t count = 1'000'000;
  sycl::queue queue;
  long sum = 0;
  int greatest = 0;
  {
    sycl::buffer<long> sum_buffer(&sum, 1);
    sycl::buffer<int> greatest_buffer(&greatest, 1);
    queue.submit([&](sycl::handler& handler) {
      handler.parallel_for(count, sycl::reduction(sum_buffer, handler, sycl::plus<>()),
                           sycl::reduction(greatest_buffer, handler, sycl::maximum<>()),
                           [](sycl::id<1> i, auto& total, auto& most) {
                             const int value = static_cast<int>(i % 1000);
                             total += value;
                             most.combine(value);
                           });
    });
  } // The buffers write their values back here.
  std::printf("sum %ld, greatest %d\n", sum, greatest);
}
