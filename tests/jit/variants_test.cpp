// Specialised and coarsened code must give what the plain kernel gives, whatever the next launch
// is.
#include "harness/every_device.hpp"
#include "harness/process.hpp"

#include <climits>
#include <numeric>

using namespace falx::test;

namespace {

/// Device memory that holds 0, 1, 2...
class ramp {
public:
  ramp(sycl::queue& queue, std::size_t count)
      : expected(count), data(sycl::malloc_device<unsigned>(count, queue)), queue_(queue) {
    std::iota(expected.begin(), expected.end(), 0);
    queue.copy(expected.data(), data, count).wait();
  }
  ramp(const ramp&) = delete;
  ~ramp() { sycl::free(data, queue_); }

  bool is_as_expected() const {
    std::vector<unsigned> found(expected.size());
    queue_.wait_and_throw();
    queue_.copy(data, found.data(), found.size()).wait();
    return found == expected;
  }

  std::vector<unsigned> expected;
  unsigned* const data;

private:
  sycl::queue& queue_;
};

/// Compiled kernels belong to a context, so this one starts with none.
sycl::queue fresh_queue(const sycl::device& device) {
  return sycl::queue(sycl::context(device), device, sycl::property::queue::in_order{});
}

std::vector<std::string> coarsenings(const sycl::device& device,
                                     std::initializer_list<std::string> schemes) {
  const bool runs_grid = device.is_gpu() || std::getenv("FALX_CPU_GRID");
  std::vector<std::string> plans{"auto"};
  for (const std::string& scheme : schemes)
    for (const char* factor : {":2", ":8"})
      if (runs_grid) plans.push_back(scheme + factor);
  return plans;
}

} // namespace

FALX_DEVICE_SUITE(variants);

TEST_P(variants, pointers_may_stop_being_apart_or_aligned) {
  constexpr std::size_t count = 1'100'003;
  sycl::queue in_order = fresh_queue(device);
  ramp left(in_order, count + 1), right(in_order, count + 1);
  const auto step = [&](ramp& to, ramp& from, std::size_t skip) {
    const auto work = [](unsigned* out, const unsigned* in) {
      *out = *in + 1;
      *out += *in;
    };
    in_order.parallel_for(count, [=, out = to.data + skip, in = from.data + skip](sycl::id<1> i) {
      work(out + i, in + i);
    });
    for (std::size_t i = skip; i < count + skip; ++i) work(&to.expected[i], &from.expected[i]);
    return to.is_as_expected();
  };
  EXPECT_TRUE(step(left, right, 0));
  EXPECT_TRUE(step(left, left, 0));
  EXPECT_TRUE(step(right, left, 1));
}

TEST_P(variants, a_divisor_may_be_a_power_of_two_or_not) {
  constexpr int count = 64;
  sycl::queue in_order = fresh_queue(device);
  ramp results(in_order, 4UL * count);
  for (const int divisor : {1, 2, 3, 16, -16, 1 << 30, INT_MIN, INT_MAX}) {
    const auto work = [=](unsigned* out, int i) {
      const int dividend = i < 2 ? INT_MIN + i : i == 2 ? INT_MAX : (i - 32) * 7;
      out[0] = dividend / divisor;
      out[1] = (dividend ^ 1) % divisor;
      out[2] = unsigned(dividend) / unsigned(divisor);
      out[3] = unsigned(dividend ^ 1) % unsigned(divisor);
    };
    in_order.parallel_for(count,
                          [=, out = results.data](sycl::id<1> i) { work(out + 4 * i, int(i)); });
    for (int i = 0; i < count; ++i) work(&results.expected[4UL * i], i);
    EXPECT_TRUE(results.is_as_expected()) << divisor;
  }
}

TEST_P(variants, coarsened_branches_touch_only_what_they_guard) {
  constexpr std::size_t count = 256UL * 4501;
  for (const std::string& plan : coarsenings(device, {"groups", "items"})) {
    const scoped_variable forced("FALX_COARSEN", plan);
    sycl::queue in_order = fresh_queue(device);
    ramp cells(in_order, count), table(in_order, 7);
    const auto work = [](unsigned& cell, const unsigned* small) {
      // Far beyond the table, unless the first test holds.
      const std::size_t index = std::size_t{cell % 11 / 7} << 40 | cell % 11;
      if (index < 7 && small[index] != 0)
        cell /= small[index];
      else if (cell % 2 == 0)
        cell = small[cell % 3];
    };
    in_order.parallel_for(sycl::nd_range<1>(count, 256),
                          [=, data = cells.data, small = table.data](sycl::nd_item<1> item) {
                            work(data[item.get_global_id(0)], small);
                          });
    for (unsigned& cell : cells.expected) work(cell, table.expected.data());
    EXPECT_TRUE(cells.is_as_expected()) << plan;
  }
}

TEST_P(variants, coarsened_ranges_visit_each_item_once) {
  for (const std::string& plan : coarsenings(device, {"adjacent", "strided"})) {
    const scoped_variable forced("FALX_COARSEN", plan);
    sycl::queue in_order = fresh_queue(device);
    for (const sycl::range<2> size : {sycl::range<2>(1, 1), {3, 2049}, {2, 600'001}}) {
      ramp cells(in_order, size.size() + 9);
      const std::size_t width = size[1];
      const auto work = [=](unsigned* row, std::size_t x) {
        if (x + 1 == width) return;
        for (unsigned turn = row[x] % 3; turn > 0; --turn) row[x] = row[x] * 5 + turn;
        row[x] += 7;
      };
      in_order.parallel_for(
          size, [=, data = cells.data](sycl::id<2> i) { work(data + i[0] * width, i[1]); });
      for (std::size_t i = 0; i < size.size(); ++i) work(&cells.expected[i - i % width], i % width);
      EXPECT_TRUE(cells.is_as_expected()) << plan << ", width " << width;
    }
  }
}

TEST_P(variants, coarsened_groups_keep_their_memory_and_sub_groups) {
  constexpr unsigned size = 256;
  for (const std::string& plan : coarsenings(device, {"groups", "items"})) {
    const scoped_variable forced("FALX_COARSEN", plan);
    sycl::queue in_order = fresh_queue(device);
    for (const unsigned groups : {1, 13, 4501}) {
      ramp cells(in_order, std::size_t{groups + 1} * size);
      in_order.submit([&, data = cells.data](sycl::handler& handler) {
        const sycl::local_accessor<unsigned> mirror(size, handler);
        handler.parallel_for(sycl::nd_range<1>(groups * size, size), [=](sycl::nd_item<1> item) {
          const std::size_t self = item.get_local_id(0);
          const sycl::sub_group team = item.get_sub_group();
          mirror[self] = data[item.get_global_id(0)];
          sycl::group_barrier(item.get_group());
          unsigned value = sycl::permute_group_by_xor(team, mirror[size - 1 - self], 1);
          value += team.get_group_linear_id() * team.get_max_local_range()[0] +
                   team.get_local_linear_id();
          data[item.get_global_id(0)] = value * 3 + item.get_group_range(0);
        });
      });
      for (unsigned i = 0; i < groups * size; ++i)
        cells.expected[i] = ((i ^ (size - 1) ^ 1) + i % size) * 3 + groups;
      EXPECT_TRUE(cells.is_as_expected()) << plan << ", " << groups << " groups";
    }
  }
}
