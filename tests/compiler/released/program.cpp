// The source of the object files beside it, each compiled once by its release and never again:
//   falx++ -Os -c program.cpp -o VERSION.o
#include <sycl/sycl.hpp>

#include <cstdio>

constexpr sycl::specialization_id<int> factor{1};

int main() {
  sycl::queue queue{sycl::property::queue::in_order{}};
  int* sum = sycl::malloc_shared<int>(1, queue);
  *sum = 0;
  sycl::buffer<int> numbers(64);
  queue.submit([&](sycl::handler& handler) {
    const sycl::accessor out(numbers, handler, sycl::write_only, sycl::no_init);
    const sycl::local_accessor<int> staged(8, handler);
    handler.set_specialization_constant<factor>(3);
    handler.parallel_for(
        sycl::nd_range<1>(64, 8), [=](sycl::nd_item<1> item, sycl::kernel_handler constants) {
          const std::size_t own = item.get_local_id(0);
          staged[own] = constants.get_specialization_constant<factor>() * item.get_global_id(0);
          sycl::group_barrier(item.get_group());
          out[item.get_global_id()] = staged[7 - own];
        });
  });
  queue.submit([&](sycl::handler& handler) {
    const sycl::accessor in(numbers, handler, sycl::read_only);
    handler.parallel_for(sycl::range<1>(64), sycl::reduction(sum, sycl::plus<>()),
                         [=](sycl::id<1> i, auto& total) { total += in[i]; });
  });
  queue.wait_and_throw();
  std::printf("first %d, sum %d\n", sycl::host_accessor(numbers)[0], *sum);
  sycl::free(sum, queue);
}
