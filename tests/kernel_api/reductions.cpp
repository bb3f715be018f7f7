#include "harness/every_device.hpp"
#include "kernel_api/shared_array.hpp"

namespace {

using falx::test::shared_array;
using falx::test::tabulate;
using sycl::range;

constexpr sycl::property::reduction::initialize_to_identity from_identity;

static_assert(sycl::known_identity_v<sycl::bit_and<>, std::uint8_t> == 0xff);
static_assert(sycl::known_identity_v<sycl::minimum<>, short> == 32767);
static_assert(sycl::known_identity_v<sycl::maximum<>, sycl::half> < -65504);
static_assert(sycl::known_identity_v<std::multiplies<float>, float> == 1);
static_assert(sycl::minimum<>()(sycl::int2(1, 5), sycl::int2(2, 4))[1] == 4);
static_assert(!sycl::has_known_identity_v<sycl::bit_or<>, float>);
static_assert(!sycl::has_known_identity_v<sycl::logical_and<>, int>);

/// It has no identity and no default constructor.
struct interval {
  interval(int from, int to) : low(from), high(to) {}
  bool operator==(const interval&) const = default;

  int low;
  int high;
};

constexpr auto hull = [](interval a, interval b) {
  return interval(std::min(a.low, b.low), std::max(a.high, b.high));
};

constexpr std::uint64_t sum_below(std::uint64_t count) { return count * (count - 1) / 2; }

FALX_DEVICE_SUITE(reductions);

TEST_P(reductions, each_item_counts_once_beside_the_old_value) {
  for (const std::size_t count : {0, 1, 31, 256, 1021, 300'007}) {
    const shared_array<std::uint64_t> sum(queue, 1, 5);
    queue.parallel_for(range(count), sycl::reduction(sum.data(), sycl::plus<>()),
                       [](sycl::id<1> i, auto& total) { total += i; });
    EXPECT_EQ(sum.result()[0], 5 + sum_below(count)) << count;
  }
}

TEST_P(reductions, rows_of_any_length_are_covered) {
  for (const range<3> extent : {range(7, 5, 3), range(2, 3, 1031), range(3, 0, 2000)}) {
    const shared_array<std::uint64_t> sum(queue, 1, 5);
    queue.parallel_for(extent, sycl::reduction(sum.data(), std::plus<>(), from_identity),
                       [](sycl::item<3> i, auto& total) { total += i.get_linear_id(); });
    EXPECT_EQ(sum.result()[0], sum_below(extent.size())) << extent[2];
  }
}

TEST_P(reductions, several_kinds_share_an_nd_range_kernel) {
  for (const std::size_t rows : {0, 600}) {
    const shared_array<std::uint8_t> bits(queue, 1, 0x80);
    const shared_array<float> lowest(queue, 1, -9);
    const shared_array<int> histogram(queue, 7, 1);
    const shared_array<interval> bounds(queue, 1, {20, 20});
    queue.parallel_for(
        sycl::nd_range<2>({rows, 35}, {2, 35}), sycl::reduction(bits.data(), sycl::bit_or<>()),
        sycl::reduction(lowest.data(), 100, sycl::minimum<>(), from_identity),
        sycl::reduction(sycl::span<int, 7>(histogram.data(), 7), sycl::plus<>()),
        sycl::reduction(bounds.data(), hull),
        [](sycl::nd_item<2> item, auto& any, auto& least, auto& bins, auto& covered) {
          const int i = item.get_global_linear_id();
          any |= 1 << i % 3;
          sycl::group_barrier(item.get_group());
          least.combine(least.identity() - i);
          ++bins[i % 7];
          if (i % 5000 == 10) covered.combine({i, i + 1});
        });
    const bool runs = rows != 0;
    EXPECT_EQ(bits.result()[0], runs ? 0x87 : 0x80);
    EXPECT_EQ(lowest.result()[0], runs ? 100 - 20'999 : 100);
    EXPECT_EQ(histogram.result(), std::vector(7, runs ? 3001 : 1));
    EXPECT_EQ(bounds.result()[0], runs ? interval(10, 20'011) : interval(20, 20));
  }
}

TEST_P(reductions, a_buffer_orders_the_kernels_that_reduce_into_it) {
  sycl::buffer<int> product(1);
  for (int round = 0; round < 4; ++round)
    queue.submit([&](sycl::handler& group) {
      const auto properties =
          round == 0 ? sycl::property_list(from_identity) : sycl::property_list();
      group.parallel_for(range(5000),
                         sycl::reduction(product, group, sycl::multiplies<>(), properties),
                         [](int i, auto& total) { total *= i % 2500 == 1 ? 3 : 1; });
    });
  EXPECT_EQ(sycl::host_accessor(product)[0], 6561);
}

TEST_P(reductions, kernels_that_may_overlap_keep_apart) {
  const shared_array<int> sums(queue, 40);
  for (int k = 0; k < 40; ++k)
    queue.parallel_for(range(50'000), sycl::reduction(sums.data() + k, sycl::plus<>()),
                       [k](int, auto& total) { total += k; });
  EXPECT_EQ(sums.result(), tabulate(40, [](int k) { return 50'000 * k; }));
}

TEST_P(reductions, a_floating_point_sum_is_repeatable) {
  const shared_array<float> sums(queue, 8);
  for (int k = 0; k < 8; ++k)
    queue.parallel_for(range(200'000), sycl::reduction(sums.data() + k, sycl::plus<>()),
                       [](int i, auto& total) { total += 1 / float(i + 1); });
  const std::vector<float> got = sums.result();
  EXPECT_NEAR(got[0], 12.78329, 1e-3);
  EXPECT_EQ(got, std::vector(8, got[0]));
}

TEST_P(reductions, misuse_is_invalid) {
  interval bounds(0, 0);
  EXPECT_SYCL_ERROR(sycl::reduction(&bounds, hull, from_identity), invalid, "needs an identity");
  sycl::buffer<int> pair(2);
  const auto reduce = [&](sycl::handler& group) { sycl::reduction(pair, group, sycl::plus<>()); };
  EXPECT_SYCL_ERROR(queue.submit(reduce), invalid, "exactly one element");
}

} // namespace
