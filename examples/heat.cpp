// The tutorial's program: heat spreads from the hot edge of a square plate.
//
// heat [copy]: with "copy", each step ends by copying the plate instead of swapping two pointers.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <string_view>
#include <utility>

int main(int argc, char** argv) {
  constexpr std::size_t side = 2048, steps = 200;
  const bool copies = argc > 1 && argv[1] == std::string_view("copy");
  sycl::queue queue{sycl::property::queue::in_order{}};
  float* now = sycl::malloc_device<float>(side * side, queue);
  float* next = sycl::malloc_device<float>(side * side, queue);
  float* total = sycl::malloc_host<float>(1, queue);

  queue.parallel_for<class start>(side * side,
                                  [=](std::size_t i) { now[i] = next[i] = i < side ? 100 : 0; });

  for (std::size_t step = 0; step < steps; ++step) {
    queue.parallel_for<class spread>(sycl::range(side - 2, side - 2), [=](sycl::id<2> cell) {
      const std::size_t i = (cell[0] + 1) * side + cell[1] + 1;
      next[i] = (now[i - 1] + now[i + 1] + now[i - side] + now[i + side]) / 4;
    });
    if (copies)
      queue.copy(next, now, side * side);
    else
      std::swap(now, next);
  }

  *total = 0;
  queue.parallel_for<class add_up>(side * side, sycl::reduction(total, sycl::plus<>()),
                                   [=](sycl::id<1> i, auto& sum) { sum += now[i]; });
  queue.wait();
  std::printf("mean temperature %.2f on %s\n", *total / (side * side),
              queue.get_device().get_info<sycl::info::device::name>().c_str());
  for (float* memory : {now, next, total}) sycl::free(memory, queue);
}
