#include "harness/every_device.hpp"
#include "kernel_api/shared_array.hpp"

#include <algorithm>
#include <numeric>

namespace {

using falx::test::shared_array;
using falx::test::tabulate;

/// Two groups each: less than a sub-group, with a short last sub-group, and with more sub-groups
/// than one round of a work-group's sum takes on a CPU.
constexpr std::size_t group_sizes[] = {3, 70, 1000};

constexpr int input(std::size_t i) { return static_cast<int>((i * 37 + 11) % 101) - 50; }

/// x -> scale * x + shift. Composing these is associative but not commutative. Its size is no
/// multiple of a word, and it has no default constructor.
struct affine {
  affine(int value) : scale(value | 1), shift(value), count(1) {}
  bool operator==(const affine&) const = default;

  std::uint16_t scale;
  std::uint16_t shift;
  std::uint16_t count;
};

constexpr auto compose = [](affine first, affine second) {
  first.shift = std::uint32_t{first.shift} * second.scale + second.shift;
  first.scale = std::uint32_t{first.scale} * second.scale;
  first.count += second.count;
  return first;
};

/// What one work-item got from the algorithms.
struct answers {
  std::size_t first = 0; ///< The global ids of its group.
  std::size_t last = 0;
  int sum = 0;
  long sum_from_init = 0;
  int lowest_before = 0;
  affine inclusive = 0;
  affine exclusive = 0;
  int broadcast = 0;
  bool any = false;
  bool all = false;
  bool none = false;

  bool operator==(const answers&) const = default;
};

template <class Group> answers ask(Group g, std::size_t global) {
  const int x = input(global);
  const std::size_t first = global - g.get_local_linear_id();
  return {first,
          first + g.get_local_linear_range(),
          sycl::reduce_over_group(g, x, sycl::plus<>()),
          sycl::reduce_over_group(g, x, 1L << 40, sycl::plus<>()),
          sycl::exclusive_scan_over_group(g, x, sycl::minimum<>()),
          sycl::inclusive_scan_over_group(g, affine(x), compose),
          sycl::exclusive_scan_over_group(g, x, affine(7), compose),
          sycl::group_broadcast(g, x, g.get_local_linear_range() - 1),
          sycl::any_of_group(g, x > 48),
          sycl::all_of_group(g, x, [](int value) { return value > -49; }),
          sycl::none_of_group(g, global == 69)};
}

answers expected(std::size_t first, std::size_t last, std::size_t global) {
  answers result{.first = first,
                 .last = last,
                 .lowest_before = std::numeric_limits<int>::max(),
                 .inclusive = input(first),
                 .exclusive = 7,
                 .broadcast = input(last - 1),
                 .all = true,
                 .none = first > 69 || last <= 69};
  for (std::size_t i = first; i < last; ++i) {
    result.sum += input(i);
    result.any |= input(i) > 48;
    result.all &= input(i) > -49;
    if (i > first && i <= global) result.inclusive = compose(result.inclusive, input(i));
    if (i >= global) continue;
    result.lowest_before = std::min(result.lowest_before, input(i));
    result.exclusive = compose(result.exclusive, input(i));
  }
  result.sum_from_init = (1L << 40) + result.sum;
  return result;
}

template <class Pick> void check_algorithms(sycl::queue& queue, Pick pick) {
  for (const std::size_t size : group_sizes) {
    const shared_array<answers> array(queue, 2 * size);
    answers* const out = array.data();
    queue.parallel_for(sycl::nd_range(2 * size, size), [=](sycl::nd_item<1> item) {
      out[item.get_global_id(0)] = ask(pick(item), item.get_global_id(0));
    });
    const std::vector<answers> got = array.result();
    for (std::size_t i = 0; i < got.size(); ++i) {
      ASSERT_TRUE(got[i].first <= i && i < got[i].last) << i << " in groups of " << size;
      ASSERT_EQ(got[i], expected(got[i].first, got[i].last, i)) << i << " in groups of " << size;
    }
  }
}

template <class Pick> void check_joint_algorithms(sycl::queue& queue, Pick pick) {
  for (const int count : {0, 1, 203}) {
    const std::vector<int> values = tabulate(count, input);
    const shared_array<int> in_place(queue, count);
    const shared_array<long> wide(queue, count);
    const shared_array<int> scalars(queue, 5);
    std::ranges::copy(values, in_place.data());
    queue.parallel_for(sycl::nd_range(70, 70), [=, first = in_place.data(), wide = wide.data(),
                                                out = scalars.data()](sycl::nd_item<1> item) {
      const auto g = pick(item);
      if (g.get_group_linear_id() != 0) return;
      int* const last = first + count;
      const int found[] = {
          sycl::joint_reduce(g, first, last, sycl::plus<>()),
          sycl::joint_reduce(g, first, last, -60, [](int a, int b) { return std::max(a, b); }),
          sycl::joint_any_of(g, first, last, [](int x) { return x == 50; }),
          sycl::joint_all_of(g, first, last, [](int x) { return x < 50; }),
          int(sycl::joint_exclusive_scan(g, first, last, wide, 5L, sycl::plus<>()) - wide)};
      sycl::joint_inclusive_scan(g, first, last, first, sycl::plus<>());
      if (g.leader()) std::copy_n(found, 5, out);
    });

    const int highest = count == 0 ? -60 : std::ranges::max(values);
    EXPECT_EQ(scalars.result(), (std::vector<int>{std::reduce(values.begin(), values.end()),
                                                  highest, highest == 50, highest < 50, count}));
    std::vector<int> inclusive(count);
    std::inclusive_scan(values.begin(), values.end(), inclusive.begin());
    EXPECT_EQ(in_place.result(), inclusive);
    EXPECT_EQ(wide.result(), tabulate(count, [&](int i) { return 5L + inclusive[i] - values[i]; }));
  }
}

constexpr auto work_group = [](sycl::nd_item<1> item) { return item.get_group(); };
constexpr auto sub_group = [](sycl::nd_item<1> item) { return item.get_sub_group(); };

FALX_DEVICE_SUITE(groups);

TEST_P(groups, algorithms_over_a_work_group) { check_algorithms(queue, work_group); }
TEST_P(groups, algorithms_over_a_sub_group) { check_algorithms(queue, sub_group); }
TEST_P(groups, joint_algorithms_of_a_work_group) { check_joint_algorithms(queue, work_group); }
TEST_P(groups, joint_algorithms_of_a_sub_group) { check_joint_algorithms(queue, sub_group); }

TEST_P(groups, a_sum_in_a_loop_does_not_see_the_round_before) {
  const shared_array<int> array(queue, 180);
  int* const out = array.data();
  queue.parallel_for(sycl::nd_range<2>({12, 15}, {6, 15}), [=](sycl::nd_item<2> item) {
    int total = 0;
    for (int round = 0; round < 50; ++round)
      total += sycl::reduce_over_group(item.get_group(), round, sycl::plus<>());
    const int own = item.get_local_linear_id();
    out[item.get_global_linear_id()] =
        total + sycl::group_broadcast(item.get_group(), own, sycl::id(2, 3));
  });
  EXPECT_EQ(array.result(), std::vector(180, 90 * 1225 + 33));
}

TEST_P(groups, lanes_exchange_values) {
  const shared_array<int> array(queue, 64);
  int* const out = array.data();
  queue.parallel_for(sycl::nd_range(64, 64), [=](sycl::nd_item<1> item) {
    const sycl::sub_group g = item.get_sub_group();
    const unsigned lane = g.get_local_linear_id();
    const unsigned size = g.get_local_linear_range();
    const auto of = [](unsigned which) { return (std::uint64_t{which} << 32) + which; };
    out[item.get_global_id(0)] =
        1000 * (sycl::shift_group_left(g, of(lane), 2) == of(lane + 2 < size ? lane + 2 : lane)) +
        100 * (sycl::shift_group_right(g, char(lane)) == char(lane == 0 ? 0 : lane - 1)) +
        10 * (sycl::permute_group_by_xor(g, affine(lane), size - 1) == affine(size - 1 - lane)) +
        (sycl::select_from_group(g, float(lane), lane / 2) == float(lane >> 1));
  });
  EXPECT_EQ(array.result(), std::vector(64, 1111));
}

} // namespace
