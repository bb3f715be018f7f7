#include "harness/every_device.hpp"
#include "kernel_api/shared_array.hpp"

namespace {

using falx::test::shared_array;
using falx::test::tabulate;
using sycl::h_item;
using sycl::range;

template <class Kernel>
void run_groups(sycl::queue& queue, std::size_t groups, std::size_t size, const Kernel& kernel) {
  queue.submit([&](sycl::handler& commands) {
    commands.parallel_for_work_group(range(groups), range(size), kernel);
  });
}

using counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;

FALX_DEVICE_SUITE(hierarchical);

TEST_P(hierarchical, the_code_of_a_group_acts_once) {
  const shared_array<int> counts(queue, 4);
  const shared_array<int> tickets(queue, 3);
  run_groups(queue, 3, 70, [out = counts.data(), seen = tickets.data()](sycl::group<1> g) {
    for (int round = 0; round < 5; ++round) out[g[0]] += 2;
    if (g.leader()) ++out[g[0]];
    const int ticket = counter(out[3])++;
    g.parallel_for_work_item([&](h_item<1>) { ++counter(seen[ticket]); });
  });
  EXPECT_EQ(counts.result(), (std::vector{11, 11, 11, 3}));
  EXPECT_EQ(tickets.result(), std::vector(3, 70));
}

TEST_P(hierarchical, variables_of_a_group_are_shared) {
  const shared_array<int> array(queue, 6);
  run_groups(queue, 3, 64, [out = array.data()](sycl::group<1> g) {
    int tile[64];
    int flag = 0;
    g.parallel_for_work_item([&](h_item<1> item) {
      tile[item.get_local_id(0)] = item.get_global_id(0);
      if (item.get_local_id(0) == 50) flag = 7;
    });
    for (std::size_t half = 32; half > 0; half /= 2)
      g.parallel_for_work_item(range(half), [&](h_item<1> item) {
        tile[item.get_local_id(0)] += tile[item.get_local_id(0) + half];
      });
    out[g[0]] = tile[0];
    flag *= 2;
    int* const alias = &flag;
    g.parallel_for_work_item([=](h_item<1> item) {
      if (item.get_local_id(0) == 63) out[3 + g[0]] = *alias;
    });
  });
  EXPECT_EQ(array.result(), (std::vector{2016, 6112, 10208, 14, 14, 14}));
}

TEST_P(hierarchical, private_memory_and_locals_belong_to_one_work_item) {
  struct pair {
    int values[2] = {1000, 2000};
  };
  const shared_array<int> array(queue, 80);
  run_groups(queue, 2, 40, [out = array.data()](sycl::group<1> g) {
    sycl::private_memory<pair> own(g);
    g.parallel_for_work_item([&](h_item<1> item) {
      const int i = item.get_global_id(0);
      int scratch[4] = {};
      scratch[i % 4] = i;
      own(item).values[i % 2] += scratch[out[i] + i % 4];
    });
    g.parallel_for_work_item([&](h_item<1> item) {
      out[item.get_global_id(0)] = own(item).values[0] + own(item).values[1];
    });
  });
  EXPECT_EQ(array.result(), tabulate(80, [](int i) { return 3000 + i; }));
}

TEST_P(hierarchical, a_logical_range_may_have_any_size) {
  const shared_array<int> array(queue, 3 * 200);
  queue.submit([&](sycl::handler& commands) {
    commands.parallel_for_work_group(range(3, 1), [out = array.data()](sycl::group<2> g) {
      g.parallel_for_work_item(range(g[0] * 5, 19), [&](h_item<2> item) {
        const bool consistent = item.get_physical_local_id() ==
                                item.get_logical_local_id() % sycl::id<2>(g.get_local_range());
        out[g[0] * 200 + item.get_local().get_linear_id()] += consistent;
      });
    });
  });
  EXPECT_EQ(array.result(), tabulate(600, [](int i) -> int { return i % 200 < i / 200 * 95; }));
}

TEST_P(hierarchical, without_a_size_global_ids_follow_the_logical_range) {
  const shared_array<int> array(queue, 3 * 70);
  queue.submit([&](sycl::handler& commands) {
    commands.parallel_for_work_group(range(3), [out = array.data()](sycl::group<1> g) {
      for (const std::size_t size : {1, 70})
        g.parallel_for_work_item(range(size), [&](h_item<1> item) {
          // The two sizes give the first elements to different groups.
          counter(out[item.get_global_id(0)]) += int(item.get_global_range(0));
        });
    });
  });
  EXPECT_EQ(array.result(), tabulate(210, [](int i) { return i < 3 ? 213 : 210; }));
}

TEST_P(hierarchical, a_group_copies_a_whole_range) {
  const shared_array<int> array(queue, 100);
  for (int i = 0; i < 50; ++i) array.data()[i] = i;
  run_groups(queue, 1, 16, [data = sycl::global_ptr<int>(array.data())](sycl::group<1> g) {
    int tile[50];
    g.async_work_group_copy(sycl::local_ptr<int>(tile), data, 50).wait();
    g.async_work_group_copy(data + 50, sycl::local_ptr<int>(tile), 50).wait();
  });
  EXPECT_EQ(array.result(), tabulate(100, [](int i) { return i % 50; }));
}

} // namespace
