// Groups other than the work-group and the sub-group, and Khronos's names for those two.
#include "harness/every_device.hpp"

#include <sycl/ext/oneapi/experimental/complex/complex.hpp>

#include <algorithm>
#include <numeric>

namespace {

namespace oneapi_ext = sycl::ext::oneapi::experimental;

FALX_DEVICE_SUITE(other_groups);

struct seen_in_group {
  unsigned id, size, sum, before, from_last, shifted;
  bool any_is_ten;
};

template <class Group> seen_in_group look_around(Group group, unsigned value) {
  sycl::group_barrier(group);
  return {group.get_local_linear_id(),
          group.get_local_linear_range(),
          sycl::reduce_over_group(group, value, sycl::plus<>()),
          sycl::exclusive_scan_over_group(group, value, sycl::plus<>()),
          sycl::group_broadcast(group, value, group.get_local_linear_range() - 1),
          sycl::shift_group_left(group, value),
          sycl::any_of_group(group, value == 10)};
}

/// `part_of` gives equal numbers for the work-items of one group.
template <class Part> void expect_groups(const seen_in_group* seen, unsigned count, Part part_of) {
  for (unsigned own = 0; own < count; ++own) {
    std::vector<unsigned> members;
    for (unsigned other = 0; other < count; ++other)
      if (part_of(other) == part_of(own)) members.push_back(other);
    const auto place = std::ranges::find(members, own);
    EXPECT_EQ(seen[own].id, place - members.begin()) << own;
    EXPECT_EQ(seen[own].size, members.size());
    EXPECT_EQ(seen[own].sum, std::reduce(members.begin(), members.end()));
    EXPECT_EQ(seen[own].before, std::reduce(members.begin(), place));
    EXPECT_EQ(seen[own].from_last, members.back());
    EXPECT_EQ(seen[own].shifted, own == members.back() ? own : place[1]);
    EXPECT_EQ(seen[own].any_is_ten, part_of(10) == part_of(own));
  }
}

template <unsigned Lanes> void check_parts(sycl::queue& queue, seen_in_group* seen) {
  queue
      .parallel_for(
          sycl::nd_range<1>(64, 64),
          [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(Lanes)]] {
            const unsigned own = item.get_local_id(0);
            const auto third = oneapi_ext::binary_partition(item.get_sub_group(), own % 3 == 0);
            const auto four = oneapi_ext::chunked_partition<4>(item.get_sub_group());
            if (own % 3 == 0)
              seen[own] = look_around(third, own);
            else
              seen[own] = look_around(oneapi_ext::binary_partition(third, own % 2 == 0), own);
            if (four.get_group_linear_id() % 2 == 0)
              seen[64 + own] = look_around(four, own);
            else
              seen[64 + own] = look_around(oneapi_ext::fragment<sycl::sub_group>(four), own);
          })
      .wait();
  expect_groups(seen, 64, [](unsigned i) { return i / Lanes * 4 + (i % 3 == 0 ? 2 : i % 2); });
  expect_groups(seen + 64, 64, [](unsigned i) { return i / 4; });
}

TEST_P(other_groups, parts_of_a_sub_group_go_their_own_ways) {
  if (!device.has(sycl::aspect::ext_oneapi_fragment)) GTEST_SKIP() << "the device has no fragments";
  check_parts<32>(queue, shared<seen_in_group>(128));
  check_parts<16>(queue, shared<seen_in_group>(128));
}

TEST_P(other_groups, an_opportunistic_one_hands_out_each_ticket_once) {
  if (!device.has(sycl::aspect::ext_oneapi_fragment)) GTEST_SKIP() << "the device has no fragments";
  int* counts = shared<int>(129);
  queue
      .parallel_for(
          sycl::nd_range<1>(256, 64),
          [=](sycl::nd_item<1> item) {
            if (item.get_global_id(0) % 2 != 0) return;
            const auto here = oneapi_ext::this_kernel::get_opportunistic_group();
            int first = 0;
            if (here.leader())
              first =
                  sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(
                      counts[128])
                      .fetch_add(int(here.get_local_linear_range()));
            ++counts[sycl::group_broadcast(here, first) + here.get_local_linear_id()];
          })
      .wait();
  EXPECT_EQ(std::count(counts, counts + 128, 1), 128);
}

TEST_P(other_groups, the_root_group_waits_for_every_work_group) {
  const auto kernel = sycl::get_kernel_bundle<class rotate, sycl::bundle_state::executable>(
                          queue.get_context(), {device})
                          .get_kernel<class rotate>();
  const std::size_t groups =
      kernel.ext_oneapi_get_info<oneapi_ext::info::kernel_queue_specific::max_num_work_groups>(
          queue, sycl::range<1>(64), 0);
  const std::size_t count = 64 * groups;
  std::size_t* values = sycl::malloc_device<std::size_t>(count, queue);
  const auto launch = [&](std::size_t items) {
    return queue.parallel_for<class rotate>(
        sycl::nd_range<1>(items, 64), oneapi_ext::properties{oneapi_ext::use_root_sync},
        [=](sycl::nd_item<1> item) {
          const auto root = item.ext_oneapi_get_root_group();
          std::size_t value = root.get_local_linear_id();
          for (int round = 0; round < 20; ++round) {
            values[root.get_local_linear_id()] = value;
            sycl::group_barrier(root);
            value = values[(root.get_local_linear_id() + 65) % count];
            sycl::group_barrier(root);
          }
          values[root.get_local_linear_id()] = value;
        });
  };
  std::vector<std::size_t> got(count);
  for (int run = 0; run < 2; ++run) queue.copy(values, got.data(), count, launch(count)).wait();
  for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(got[i], (i + 20UL * 65) % count);
  EXPECT_SYCL_ERROR(launch(count + 64), nd_range, "max_num_work_groups");
  sycl::free(values, queue);
}

TEST_P(other_groups, khronos_names_say_what_the_usual_ones_do) {
  namespace khr = sycl::khr;
  bool* agrees = shared<bool>(96);
  queue.parallel_for(sycl::nd_range<2>({6, 16}, {3, 8}), [=](sycl::nd_item<2> item) {
    const khr::work_group<2> group = khr::this_group<2>();
    const khr::sub_group lanes = khr::this_sub_group();
    int own = 0;
    agrees[khr::this_nd_item<2>().get_global_linear_id()] =
        group.linear_id() == item.get_group_linear_id() && group.size() == 24 &&
        khr::get_member_item(group).id() == item.get_local_id() &&
        khr::get_member_item(lanes).linear_id() == item.get_sub_group().get_local_linear_id() &&
        khr::leader_of(group) == item.get_group().leader() &&
        khr::dynamic_addrspace_cast<sycl::addrspace_private>(&own) == &own &&
        khr::dynamic_addrspace_cast<sycl::addrspace_local>(agrees) == nullptr &&
        khr::static_addrspace_cast<sycl::addrspace_global>(agrees) == agrees;
  });
  queue.khr_flush();
  while (!queue.khr_empty()) {
  }
  EXPECT_EQ(std::count(agrees, agrees + 96, true), 96);
  EXPECT_GE(device.get_info<khr::info::device::max_work_group_range_size>(),
            device.get_info<khr::info::device::max_work_group_range<1>>()[0]);
}

TEST_P(other_groups, sum_the_complex_extensions_numbers) {
  using number = oneapi_ext::complex<float>;
  auto* sum = shared<number>();
  queue
      .parallel_for(sycl::nd_range<1>(8, 8),
                    [=](sycl::nd_item<1> item) {
                      const number own =
                          oneapi_ext::sqrt(number(-4)) * float(item.get_local_id(0)) + 1.0F;
                      *sum = sycl::reduce_over_group(item.get_group(), own, sycl::plus<>());
                    })
      .wait();
  EXPECT_EQ(std::complex<float>(*sum), std::complex<float>(8, 56));
}

} // namespace
