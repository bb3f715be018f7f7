// Kernels past the sizes at which the JIT takes its cheaper ways.
#include "harness/every_device.hpp"

#include <numeric>
#include <utility>

namespace {

FALX_DEVICE_SUITE(long_kernels);

constexpr unsigned group_size = 32;

template <int Count, class Step> void repeat(Step step) {
  [&]<int... Index>(std::integer_sequence<int, Index...>) {
    const bool in_order[] = {(step(Index), true)...};
    (void)in_order;
  }(std::make_integer_sequence<int, Count>());
}

TEST_P(long_kernels, take_or_skip_each_of_many_barriers) {
  constexpr int steps = 24;
  unsigned* taken = shared<unsigned>(steps);
  for (int step = 0; step < steps; ++step) taken[step] = step % 3 != 0;
  // Indexed by the group, the test is uniform. Indexed by the work-item, it only happens to be.
  unsigned* zeros = shared<unsigned>(2 * group_size);
  unsigned* out = shared<unsigned>(2 * group_size);
  std::vector<unsigned> wanted(group_size);
  std::iota(wanted.begin(), wanted.end(), 0);
  for (int step = 0; step < steps; ++step)
    if (const std::vector before = wanted; taken[step])
      for (unsigned own = 0; own < group_size; ++own)
        wanted[own] = 3 * before[own] + before[(own + step) % group_size];

  const auto check = [&](auto is_proven) {
    queue.submit([&](sycl::handler& group) {
      const sycl::local_accessor<unsigned> tile(group_size, group);
      group.parallel_for(sycl::nd_range<1>(2 * group_size, group_size), [=](sycl::nd_item<1> item) {
        const unsigned own = item.get_local_id(0);
        unsigned value = own;
        repeat<steps>([&](int step) {
          if (!taken[step + zeros[is_proven ? item.get_group(0) : own]]) return;
          tile[own] = value;
          sycl::group_barrier(item.get_group());
          value = 3 * value + tile[(own + step) % group_size];
          sycl::group_barrier(item.get_group());
        });
        out[item.get_global_id(0)] = value;
      });
    });
    queue.wait();
    EXPECT_EQ(std::vector(out + group_size, out + 2 * group_size), wanted);
  };
  check(std::true_type());
  check(std::false_type());
}

TEST_P(long_kernels, keep_the_order_of_many_accesses) {
  constexpr int steps = 400;
  constexpr int row = 16;
  unsigned* out = shared<unsigned>(group_size * row);
  const auto work = [](unsigned* cells, unsigned value) {
    repeat<steps>([&](int step) { value = cells[(value + step) % row] += 3 * value + 1; });
  };
  queue.parallel_for(group_size, [=](sycl::id<1> i) { work(out + i * row, i); }).wait();
  std::vector<unsigned> wanted(group_size * row);
  for (std::size_t i = 0; i < group_size; ++i) work(&wanted[i * row], i);
  EXPECT_EQ(std::vector(out, out + wanted.size()), wanted);
}

} // namespace
