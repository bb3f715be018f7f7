#include "harness/every_device.hpp"
#include "kernel_api/shared_array.hpp"

#include <algorithm>

namespace {

using falx::test::shared_array;
using falx::test::tabulate;
using sycl::id;
using sycl::range;

static_assert(range(2, 3) * 2 + range(1, 1) == range(5, 7));
static_assert(10 - id(2, 3) == id(8, 7) && (id(2, 3) < 3) == id(1, 0));
static_assert(id(4) == 4 && id(4) * 0.5 == 2.0);
static_assert(range(2, 3, 4).size() == 24);
static_assert(sycl::nd_range<2>({8, 9}, {4, 3}).get_group_range() == range(2, 3));

TEST(span, views_arrays_and_containers) {
  int numbers[] = {1, 2, 3, 4};
  const sycl::span fixed(numbers);
  static_assert(fixed.extent == 4 && decltype(fixed.subspan<1>())::extent == 3);
  static_assert(!std::is_convertible_v<sycl::span<int>, sycl::span<int, 4>>);
  static_assert(!std::is_constructible_v<sycl::span<int>, sycl::span<const int>>);
  EXPECT_EQ(fixed.last<2>().front(), 3);
  EXPECT_EQ(*fixed.subspan(1, 2).rbegin(), 3);
  EXPECT_EQ(sycl::as_bytes(fixed).size(), sizeof numbers);
  EXPECT_TRUE(sycl::span<int>(numbers, 0).empty());
  EXPECT_EQ(sycl::span(numbers + 1, numbers + 4).size(), 3U);

  const std::vector<int> vector{5, 6};
  const sycl::span<const int> dynamic = vector;
  EXPECT_EQ(dynamic.data(), vector.data());
  EXPECT_EQ(dynamic.back(), 6);
}

FALX_DEVICE_SUITE(work_items);

TEST_P(work_items, a_range_kernel_takes_an_item_an_id_or_a_number) {
  const shared_array<int> array(queue, 20);
  int* const out = array.data();
  queue.parallel_for(5, [=](int i) { out[i] = i; });
  queue.parallel_for(range(5), [=](id<1> i) { out[5 + i] = 5 + i; });
  queue.parallel_for(range(5), [=](auto i) { out[10 + i] = 5 + i.get_range(0) + i.get_id(0); });
  queue.parallel_for(
      range(5), [=](sycl::item<1, false> i, sycl::kernel_handler) { out[15 + i[0]] = 15 + i[0]; });
  EXPECT_EQ(array.result(), tabulate(20, [](int i) { return i; }));
}

TEST_P(work_items, an_offset_moves_ids_and_not_linear_ids) {
  const shared_array<std::size_t> array(queue, 12);
  std::size_t* const out = array.data();
  queue.submit([&](sycl::handler& group) {
    group.parallel_for(range(2, 3), id(10, 20),
                       [=](sycl::item<2> i) { out[i.get_linear_id()] = i[0] * 100 + i[1]; });
  });
  queue.parallel_for(sycl::nd_range<2>({2, 3}, {1, 3}, {10, 20}), [=](sycl::nd_item<2> i) {
    out[6 + i.get_global_linear_id()] = i.get_global_id(0) * 100 + i.get_global_id(1);
  });
  EXPECT_EQ(array.result(),
            tabulate(12, [](std::size_t i) { return (10 + i % 6 / 3) * 100 + 20 + i % 3; }));
}

TEST_P(work_items, the_last_dimension_varies_fastest) {
  const sycl::nd_range<3> space({4, 6, 14}, {2, 3, 7});
  const shared_array<std::size_t> array(queue, 336);
  std::size_t* const out = array.data();
  queue.parallel_for(space, [=](sycl::nd_item<3> item) {
    const sycl::sub_group lanes = item.get_sub_group();
    const std::size_t full = lanes.get_max_local_range()[0];
    const std::size_t first = lanes.get_group_linear_id() * full;
    const bool consistent = item.get_nd_range() == space &&
                            first + lanes.get_local_linear_id() == item.get_local_linear_id() &&
                            lanes.get_local_linear_range() == std::min(full, 42 - first) &&
                            lanes.get_group_linear_range() == (41 + full) / full;
    if (consistent)
      out[item.get_global_linear_id()] =
          item.get_group_linear_id() * 100 + item.get_local_linear_id();
  });
  EXPECT_EQ(array.result(), tabulate(336, [](std::size_t i) {
              const std::size_t z = i / 84;
              const std::size_t y = i / 14 % 6;
              const std::size_t x = i % 14;
              return (z / 2 * 4 + y / 3 * 2 + x / 7) * 100 + z % 2 * 21 + y % 3 * 7 + x % 7;
            }));
}

TEST_P(work_items, address_space_cast_knows_where_a_pointer_points) {
  const shared_array<int> array(queue, 3);
  int* const out = array.data();
  queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<int> local(1, group);
    group.parallel_for(sycl::nd_range(1, 1), [=](sycl::nd_item<1>) {
      const auto spaces = [](int* pointer) {
        constexpr auto no = sycl::access::decorated::no;
        return 100 * (sycl::address_space_cast<sycl::addrspace_global, no>(pointer) != nullptr) +
               10 * (sycl::address_space_cast<sycl::addrspace_local, no>(pointer) != nullptr) +
               (sycl::address_space_cast<sycl::addrspace_private, no>(pointer) != nullptr);
      };
      int own = 0;
      out[0] = spaces(out);
      out[1] = spaces(&local[0]);
      out[2] = spaces(&own);
    });
  });
  EXPECT_EQ(array.result(), (std::vector{100, 10, 1}));
}

TEST_P(work_items, a_group_copies_to_local_memory_and_back) {
  const shared_array<int> source(queue, 140);
  const shared_array<int> target(queue, 210, -1);
  for (int i = 0; i < 140; ++i) source.data()[i] = i;
  const sycl::decorated_global_ptr<const int> from(source.data());
  const sycl::decorated_global_ptr<int> to(target.data());
  queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<int> local(70, group);
    group.parallel_for(sycl::nd_range(24, 24), [=](sycl::nd_item<1> item) {
      const auto tile = local.get_multi_ptr<sycl::access::decorated::yes>();
      item.async_work_group_copy(tile, from, 70, 2).wait();
      item.wait_for(item.get_group().async_work_group_copy(to, tile, 70, 3));
    });
  });
  EXPECT_EQ(target.result(), tabulate(210, [](int i) { return i % 3 == 0 ? i / 3 * 2 : -1; }));
}

} // namespace
