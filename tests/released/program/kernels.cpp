// Each kind of kernel, and what kernels can use.
#include "parts.hpp"

#include <cmath>

namespace {

sycl::ext::oneapi::experimental::device_global<int[4]> table;
constexpr sycl::specialization_id<int> multiplier{1};

void check_groups(sycl::queue& queue, int* out) {
  queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<char> flags(3, group);
    const sycl::local_accessor<int> staged(8, group);
    group.set_specialization_constant<multiplier>(3);
    CHECK(group.get_specialization_constant<multiplier>() == 3);
    group.parallel_for<class mirror>(
        sycl::nd_range<1>(64, 8), [=](sycl::nd_item<1> item, sycl::kernel_handler constants) {
          const std::size_t own = item.get_local_id(0);
          int& base = *sycl::ext::oneapi::group_local_memory<int>(item.get_group(), 100);
          if (own == 0) flags[2] = 1;
          staged[own] = constants.get_specialization_constant<multiplier>() * item.get_global_id(0);
          sycl::group_barrier(item.get_group());
          const int before = sycl::exclusive_scan_over_group(item.get_group(), 1, sycl::plus<>());
          const int lanes = sycl::reduce_over_group(item.get_sub_group(), 1, sycl::plus<>());
          out[item.get_global_id(0)] = staged[7 - own] + base + flags[2] + before + (lanes < 1);
        });
  });
  queue.wait();
  CHECK(out[0] == 122 && out[63] == 276);

  queue.submit([&](sycl::handler& group) {
    group.parallel_for_work_group<class tiers>(
        sycl::range(2), sycl::range(4), [=](sycl::group<1> g) {
          const int common = 10 * g.get_group_id(0);
          g.parallel_for_work_item([&](sycl::h_item<1> item) {
            out[item.get_global_id(0)] = common + item.get_local_id(0);
          });
        });
  });
  queue.wait();
  CHECK(out[3] == 3 && out[6] == 12);
}

void check_reductions(sycl::queue& queue, int* out) {
  out[0] = out[1] = 0;
  queue.parallel_for<class sum>(
      sycl::range(10, 100), sycl::reduction(out, sycl::plus<>()),
      [=](sycl::item<2> item, auto& total) {
        total += item.get_linear_id();
        sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> { out[1] }
        ++;
      });
  sycl::buffer<float> greatest(1);
  queue.submit([&](sycl::handler& group) {
    const sycl::property::reduction::initialize_to_identity fresh;
    group.parallel_for<class peak>(
        sycl::nd_range<1>(128, 16), sycl::reduction(greatest, group, sycl::maximum<>(), fresh),
        [](sycl::nd_item<1> item, auto& most) {
          const float x = item.get_global_id(0);
          most.combine(sycl::length(sycl::float2(3 * x, 4 * x)) + std::exp(-x));
        });
  });
  CHECK(std::abs(greatest.get_host_access()[0] - 635) < 0.01F && out[0] == 499500 &&
        out[1] == 1000);
}

void check_linking(sycl::queue& queue, int* out) {
  const int values[] = {1, 2, 3, 4};
  queue.copy(values, table);
  queue.submit([](sycl::handler& group) {
    group.parallel_for<class triple>(sycl::range(2), sycl::id(2), [](sycl::item<1> at) {
      table[at[0]] = tripled(table[at[0]]);
    });
  });
  queue.copy(table, out).wait();
  CHECK(out[1] == 2 && out[2] == 9 && out[3] == 12);
}

void print(sycl::queue& queue) {
  queue
      .submit([](sycl::handler& group) {
        const sycl::stream text(256, 64, group);
        group.single_task<class streaming>(
            [=] { text << "stream " << sycl::hex << 255 << ' ' << 1.5F << sycl::endl; });
      })
      .wait();
  queue
      .single_task<class printing>(
          [] { sycl::ext::oneapi::experimental::printf("printf %d %s %.1f\n", 7, "text", 2.5); })
      .wait();
}

} // namespace

void check_kernels(sycl::queue& queue) {
  int* const out = sycl::malloc_shared<int>(64, queue);
  check_groups(queue, out);
  check_reductions(queue, out);
  check_linking(queue, out);
  print(queue);
  sycl::free(out, queue);
}
