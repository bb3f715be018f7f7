// The C++ that kernels may hold, and SYCL's attributes.
#include "compiler/evaluate.hpp"
#include "compiler/externals.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <optional>
#include <string_view>
#include <tuple>
#include <variant>

namespace falx::test {
namespace {

FALX_DEVICE_SUITE(language);

/// The kernel must agree with the host. `seed` keeps the compiler from working the result out.
#define EXPECT_SAME_ON_DEVICE(...)                                                                 \
  do {                                                                                             \
    const auto function = [seed = int(GetParam()) + 3] { __VA_ARGS__ };                            \
    EXPECT_EQ(evaluate(queue, function), function());                                              \
  } while (false)

TEST_P(language, has_the_vocabulary_types) {
  EXPECT_SAME_ON_DEVICE(const auto [a, b] = std::tuple{seed, 2.5F};
                        const std::optional<int> some = a;
                        const std::variant<int, float> either = b;
                        return some.value() + std::optional<int>().value_or(4) +
                               std::visit([](auto value) { return int(value); }, either););
}

TEST_P(language, has_algorithms_and_strings) {
  EXPECT_SAME_ON_DEVICE(std::array<int, 8> list{}; std::iota(list.begin(), list.end(), seed);
                        std::rotate(list.begin(), list.begin() + seed % 8, list.end());
                        std::make_heap(list.begin(), list.end());
                        std::sort_heap(list.begin(), list.end());
                        std::copy_n(list.begin() + 1, seed % 4, list.begin());
                        list.at(7) = int(std::string_view("kernel").substr(seed % 4).find('l'));
                        list[6] = int(std::strlen(&"kernel"[seed % 4])); return list;);
}

int twice(int value) { return 2 * value; }
int apply(int (*function)(int), int value, bool log = false) {
  if (log) ADD_FAILURE();
  return function(value);
}

struct shape {
  virtual ~shape() = default;
  virtual int corners() const { return 0; }
  int size = 1;
};
struct square final : virtual shape {
  int corners() const override { return 4; }
};

constexpr int primes[] = {2, 3, 5, 7};
const char* const names[] = {"one", "two"};

TEST_P(language, takes_what_only_looks_forbidden) {
  EXPECT_SAME_ON_DEVICE(return apply(twice, seed););
  EXPECT_SAME_ON_DEVICE(const square one; return one.corners() + one.size + seed;);
  EXPECT_SAME_ON_DEVICE(alignas(int) char room[sizeof(int)]; return *new (room) int(seed););
  EXPECT_SAME_ON_DEVICE(static const int own[] = {1, 10};
                        return primes[seed % 4] + own[seed % 2] + names[seed % 2][1];);
}

TEST_P(language, reports_an_exception_of_the_standard_library) {
  const auto function = [none = std::optional<int>()] { return none.value(); };
  EXPECT_SYCL_ERROR(evaluate(queue, function), kernel, "bad_optional_access");
}

TEST_P(language, calls_members_and_templates_in_another_file) {
  EXPECT_SAME_ON_DEVICE(counter numbers{seed}; numbers.next(); return doubled(numbers.next()););
  EXPECT_SAME_ON_DEVICE(const cube<int> box{seed}; return box.face() + box.volume(););
}

TEST_P(language, shares_a_variable_that_only_one_work_item_set) {
  int* counts = shared<int>(2);
  queue
      .parallel_for(
          sycl::nd_range<1>{8, 8},
          [=](sycl::nd_item<1> item) {
            using counter =
                sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;
            const sycl::sub_group group = item.get_sub_group();
            int ticket;
#pragma clang diagnostic ignored "-Wsometimes-uninitialized"
            if (group.leader()) ticket = counter(counts[0]).fetch_add(1);
            counter(counts[1]) += sycl::select_from_group(group, ticket, 0) + 1;
          })
      .wait();
  EXPECT_EQ(counts[0], 1);
  EXPECT_EQ(counts[1], 8);
}

template <int Size> struct sized_functor {
  [[sycl::reqd_work_group_size(2, Size)]] void operator()(sycl::nd_item<2>) const {}
};

TEST_P(language, holds_a_launch_to_the_required_work_group_size) {
  const auto launch = [&](sycl::range<2> size, auto kernel) {
    queue.parallel_for(sycl::nd_range{size, size}, kernel).wait();
  };
  const auto lambda = [](sycl::nd_item<2>) [[sycl::reqd_work_group_size(2, 4)]] {};
  launch({2, 4}, lambda);
  launch({2, 8}, sized_functor<8>{});
  EXPECT_SYCL_ERROR(launch({4, 2}, lambda), nd_range, "reqd_work_group_size");
  EXPECT_SYCL_ERROR(launch({2, 4}, sized_functor<8>{}), nd_range, "reqd_work_group_size");
  EXPECT_SYCL_ERROR(launch({2, 4}, sized_functor<1 << 30>{}), kernel_not_supported, "allows");
}

template <unsigned Size> void check_sub_group_size(sycl::queue& queue, unsigned* seen) {
  const auto kernel = [=](auto item) [[intel::reqd_sub_group_size(Size)]] {
    if (item.get_global_id(0) == 0) *seen = item.get_sub_group().get_max_local_range()[0];
  };
  const sycl::nd_range<1> space{64, 64};
  const auto listed = queue.get_device().get_info<sycl::info::device::sub_group_sizes>();
  const bool parts_warps = queue.get_backend() == sycl::backend::ext_oneapi_cuda ||
                           queue.get_backend() == sycl::backend::ext_oneapi_hip;
  if (std::ranges::count(listed, Size) || (parts_warps && Size >= 8 && Size <= listed.back())) {
    queue.parallel_for(space, kernel).wait();
    EXPECT_EQ(*seen, Size);
  } else {
    EXPECT_SYCL_ERROR(queue.parallel_for(space, kernel), kernel_not_supported, "sub-groups");
  }
}

TEST_P(language, gives_the_required_sub_group_size_or_refuses) {
  auto* seen = shared<unsigned>();
  check_sub_group_size<8>(queue, seen);
  check_sub_group_size<32>(queue, seen);
  check_sub_group_size<3>(queue, seen);
}

TEST_P(language, refuses_a_device_that_lacks_a_listed_aspect) {
  const auto kernel = []() [[sycl::device_has(sycl::aspect::custom)]] {};
  EXPECT_SYCL_ERROR(queue.single_task(kernel), kernel_not_supported, "aspect::custom");
}

} // namespace
} // namespace falx::test
