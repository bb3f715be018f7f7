// A program can reach each limit that a device reports.
#include "harness/every_device.hpp"

#include <sycl/ext/oneapi/experimental/graph.hpp>

#include <unistd.h>

#include <array>
#include <numeric>

namespace {

namespace limit = sycl::info::device;
namespace experimental = sycl::ext::oneapi::experimental;

FALX_DEVICE_SUITE(limits);

/// Writes and reads both ends, and leaves the rest untouched.
template <class Bytes> void use_ends(Bytes bytes, std::size_t size, int* sum) {
  bytes[0] = 3;
  bytes[size - 1] = 4;
  *sum = *static_cast<volatile char*>(&bytes[0]) + *static_cast<volatile char*>(&bytes[size - 1]);
}

/// Why the machine cannot give the device's limit just now; empty if it can.
std::string shortage_of(const sycl::device& device, sycl::usm::alloc kind) {
  const std::uint64_t size = device.get_info<limit::max_mem_alloc_size>();
  if (device.has(sycl::aspect::ext_intel_free_memory) && !device.is_cpu() &&
      device.get_info<sycl::ext::intel::info::device::free_memory>() < size)
    return "another process holds a part of the device's memory";
  const std::uint64_t host_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (kind != sycl::usm::alloc::device && !device.is_cpu() && size > host_bytes / 2)
    return "the host has too little memory to pin so much";
  return {};
}

void check_largest_allocation(sycl::queue& queue, sycl::usm::alloc kind, int* sum) {
  if (const std::string reason = shortage_of(queue.get_device(), kind); !reason.empty())
    GTEST_SKIP() << reason;
  const std::size_t size = queue.get_device().get_info<limit::max_mem_alloc_size>();
  char* const bytes = sycl::aligned_alloc<char>(4096, size, queue, kind);
  ASSERT_NE(bytes, nullptr);
  queue.single_task([=] { use_ends(bytes, size, sum); }).wait_and_throw();
  sycl::free(bytes, queue);
  EXPECT_EQ(*sum, 7);
}

TEST_P(limits, device_memory_comes_in_the_largest_size) {
  check_largest_allocation(queue, sycl::usm::alloc::device, shared<int>());
}

TEST_P(limits, host_memory_comes_in_the_largest_size) {
  check_largest_allocation(queue, sycl::usm::alloc::host, shared<int>());
}

TEST_P(limits, shared_memory_comes_in_the_largest_size) {
  check_largest_allocation(queue, sycl::usm::alloc::shared, shared<int>());
}

TEST_P(limits, a_buffer_comes_in_the_largest_size) {
  if (const std::string reason = shortage_of(device, sycl::usm::alloc::device); !reason.empty())
    GTEST_SKIP() << reason;
  const std::size_t size = device.get_info<limit::max_mem_alloc_size>();
  int* const sum = shared<int>();
  sycl::buffer<char> buffer{sycl::range(size)};
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor bytes(buffer, group, sycl::write_only, sycl::no_init);
    group.single_task([=] { use_ends(bytes, size, sum); });
  });
  queue.wait_and_throw();
  EXPECT_EQ(*sum, 7);
}

/// A kernel whose closure takes exactly `Bytes`. Each work-item adds one of its words to `out`.
template <std::size_t Bytes> struct adding_words {
  static constexpr int count = (Bytes - sizeof(int*)) / sizeof(int);

  adding_words(int* to, int first) : out(to) { std::iota(words.begin(), words.end(), first); }
  void operator()(sycl::id<1> index) const { out[index] += words[index]; }

  int* out;
  std::array<int, count> words;
};

template <std::size_t Bytes> void check_closures(sycl::queue& queue, int* out) {
  SCOPED_TRACE(Bytes);
  using kernel = adding_words<Bytes>;
  static_assert(sizeof(kernel) == Bytes);
  const sycl::range<1> items(kernel::count);
  const auto expect_sums = [&](int launches, int of_first_words) {
    queue.wait_and_throw();
    for (int index = 0; index < kernel::count; ++index)
      ASSERT_EQ(std::exchange(out[index], 0), of_first_words + launches * index) << index;
  };
  sycl::event last;
  for (const int first : {1, 10, 100}) last = queue.parallel_for(items, last, kernel(out, first));
  expect_sums(3, 111);

  experimental::command_graph graph(queue.get_context(), queue.get_device());
  const auto launch = [&](int first) {
    return [=](sycl::handler& group) { group.parallel_for(items, kernel(out, first)); };
  };
  graph.add(launch(2), {experimental::property::node::depends_on(graph.add(launch(20)))});
  auto executable = graph.finalize({experimental::property::graph::updatable()});
  queue.ext_oneapi_graph(executable);
  queue.ext_oneapi_graph(executable);
  expect_sums(4, 44);

  experimental::command_graph other(queue.get_context(), queue.get_device());
  other.add(launch(3), {experimental::property::node::depends_on(other.add(launch(30)))});
  queue.ext_oneapi_graph(executable);
  executable.update(other);
  queue.ext_oneapi_graph(executable);
  expect_sums(4, 55);
}

TEST_P(limits, a_closure_may_have_the_largest_parameter_size_or_more) {
  ASSERT_EQ(device.get_info<limit::max_parameter_size>(), 4096U);
  int* const out = shared<int>(25'000);
  check_closures<3968>(queue, out);
  check_closures<4096>(queue, out);
  check_closures<100'000>(queue, out);
}

/// Each work-item fills its share of `words`, and sums the next one's.
template <class Words>
void pass_on(sycl::nd_item<1> item, Words& words, std::size_t count, unsigned* sums) {
  const std::size_t self = item.get_local_id(0);
  const std::size_t step = item.get_local_range(0);
  for (std::size_t at = self; at < count; at += step) words[at] = at;
  sycl::group_barrier(item.get_group());
  for (std::size_t at = (self + 1) % step; at < count; at += step)
    sums[item.get_global_id(0)] += words[at];
  sycl::group_barrier(item.get_group());
}

constexpr std::size_t passing_items = 64;
const sycl::nd_range<1> two_groups(passing_items, passing_items / 2);

/// What two groups sum to, if each has `count` words.
unsigned sum_for(std::size_t count) { return count * (count - 1); }

TEST_P(limits, a_local_accessor_may_take_all_local_memory) {
  const std::size_t count = device.get_info<limit::local_mem_size>() / sizeof(unsigned);
  unsigned* const sums = shared<unsigned>(passing_items);
  const auto run_with = [&](std::size_t size) {
    queue.submit([&](sycl::handler& group) {
      const sycl::local_accessor<unsigned> words(size, group);
      group.parallel_for(two_groups,
                         [=](sycl::nd_item<1> item) { pass_on(item, words, size, sums); });
    });
    queue.wait_and_throw();
  };
  run_with(count);
  EXPECT_EQ(std::reduce(sums, sums + passing_items), sum_for(count));
  EXPECT_SYCL_ERROR(run_with(count + 1), memory_allocation, "local memory");
}

template <std::size_t Count> void check_group_variable(sycl::queue& queue, unsigned* sums) {
  SCOPED_TRACE(Count);
  constexpr std::size_t beside = 100;
  const auto run = [&] {
    queue.submit([&](sycl::handler& group) {
      const sycl::local_accessor<unsigned> words(beside, group);
      group.parallel_for(two_groups, [=](sycl::nd_item<1> item) {
        auto& own =
            *sycl::ext::oneapi::group_local_memory_for_overwrite<unsigned[Count]>(item.get_group());
        pass_on(item, words, beside, sums);
        pass_on(item, own, Count, sums);
        sums[item.get_global_id(0)] += words[beside - 1] - (beside - 1);
      });
    });
    queue.wait_and_throw();
  };
  if (Count * sizeof(unsigned) > queue.get_device().get_info<limit::local_mem_size>()) {
    EXPECT_SYCL_ERROR(run(), memory_allocation, "local memory");
    return;
  }
  std::fill_n(sums, passing_items, 0);
  run();
  EXPECT_EQ(std::reduce(sums, sums + passing_items), sum_for(Count) + sum_for(beside));
}

TEST_P(limits, a_groups_variable_may_be_as_large_as_local_memory_allows) {
  unsigned* const sums = shared<unsigned>(passing_items);
  check_group_variable<15'001>(queue, sums);
  check_group_variable<50'001>(queue, sums);
}

TEST_P(limits, groups_and_grids_may_be_as_long_as_the_device_says) {
  const std::size_t most_items = device.get_info<limit::max_work_group_size>();
  const sycl::range<3> longest = device.get_info<limit::max_work_item_sizes<3>>();
  const sycl::id<3> most_groups = device.get_info<experimental::info::device::max_work_groups<3>>();
  std::size_t* const last = shared<std::size_t>();
  const auto last_of = [&](sycl::range<3> global, sycl::range<3> local) {
    queue.parallel_for(sycl::nd_range(global, local), [=](sycl::nd_item<3> item) {
      if (item.get_global_linear_id() + 1 == global.size()) *last = item.get_global_linear_id();
    });
    queue.wait_and_throw();
    return std::exchange(*last, 0);
  };
  const sycl::range<3> one(1, 1, 1);
  for (int dimension = 0; dimension < 3; ++dimension) {
    sycl::range<3> line = one;
    line[dimension] = std::min(longest[dimension], most_items);
    EXPECT_EQ(last_of(line, line), line.size() - 1) << dimension;
    // The longest grids would take a CPU minutes.
    line[dimension] = std::min<std::size_t>(most_groups[dimension], 1 << 17);
    EXPECT_EQ(last_of(line, one), line.size() - 1) << dimension;
  }
}

template <int Count> void check_private_array(sycl::queue& queue, int* out) {
  SCOPED_TRACE(Count);
  constexpr int items = 512;
  out[items] = 1000;
  try {
    queue.parallel_for(sycl::range(items), [=](sycl::id<1> index) {
      int words[Count];
      const int used = out[items];
      for (int at = 0; at < used; ++at) words[at * (Count / 1000)] = at + index;
      out[index] = words[used / 2 * (Count / 1000)];
    });
    queue.wait_and_throw();
  } catch (const sycl::exception& refusal) {
    EXPECT_GT(Count * sizeof(int), 100'000U) << refusal.what();
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "private memory", refusal.what());
    return;
  }
  for (int index = 0; index < items; ++index) ASSERT_EQ(out[index], 500 + index);
}

TEST_P(limits, a_large_private_array_works_or_is_refused) {
  int* const out = shared<int>(513);
  check_private_array<1 << 14>(queue, out);
  check_private_array<1 << 23>(queue, out);
}

} // namespace
