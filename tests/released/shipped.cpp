// A program whose kernels falx-compile can ship. The fake CUDA driver runs only the first.
#include <sycl/sycl.hpp>

#include <cstdio>

struct [[gnu::packed]] add {
  int* values;
  int amount;
  void operator()(sycl::id<1> at) const { values[at] += amount; }
};

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  int* const values = sycl::malloc_shared<int>(302, queue);
  queue.fill(values, 1, 302);
  queue.parallel_for<add>(300, add{values, 2}).wait();
  std::printf("added %d %d\n", values[299], values[300]);
  if (queue.get_device().is_cpu()) {
    queue.submit([&](sycl::handler& group) {
      const sycl::local_accessor<int> staged(10, group);
      group.parallel_for<class mirror>(sycl::nd_range<1>(300, 10), [=](sycl::nd_item<1> item) {
        const int base = *sycl::ext::oneapi::group_local_memory<int>(item.get_group(), 5);
        staged[item.get_local_id(0)] = item.get_global_id(0);
        sycl::group_barrier(item.get_group());
        values[item.get_global_id(0)] = staged[9 - item.get_local_id(0)] + base;
      });
    });
    queue.parallel_for<class sum>(
        sycl::range(30, 10), sycl::reduction(values + 300, sycl::plus<>()),
        [=](sycl::item<2> item, auto& total) { total += values[item.get_linear_id()]; });
    queue.single_task<class report>([=] {
      sycl::ext::oneapi::experimental::printf("first %d, sum %d, power %.0f\n", values[0],
                                              values[300], sycl::pow(float(values[0]), 2.5F));
    });
    queue.wait();
  }
  sycl::free(values, queue);
}
