// Plain code that a GPU has one instruction for gives what the host gives. This file is optimised.
#include "harness/every_device.hpp"

#include <cmath>
#include <random>

FALX_DEVICE_SUITE(idioms);

namespace {

using sycl::ext::oneapi::bfloat16;
constexpr std::size_t idiom_items = 1 << 16;

/// Every bit pattern meets pseudo-random ones.
template <class Real, class Work>
void expect_hosts_bits(sycl::queue& queue, std::uint16_t* out, const Work& work) {
  const auto apply = [=](std::uint32_t i) {
    const auto real = [](std::uint32_t bits) { return sycl::bit_cast<Real>(std::uint16_t(bits)); };
    const Real result = work(real(i), real(i * 40'503 >> 7), real(i * 2'654'435'761U >> 16));
    return std::isnan(float(result)) ? std::uint16_t{0xffff}
                                     : sycl::bit_cast<std::uint16_t>(result);
  };
  queue.parallel_for(idiom_items, [=](sycl::id<1> i) { out[i] = apply(i); }).wait_and_throw();
  for (std::uint32_t i = 0; i < idiom_items; ++i) ASSERT_EQ(out[i], apply(i)) << i;
}

} // namespace

TEST_P(idioms, halves_round_once) {
  if (!device.has(sycl::aspect::fp16)) GTEST_SKIP() << "the device has no half";
  using sycl::half;
  auto* const out = shared<std::uint16_t>(idiom_items);
  expect_hosts_bits<half>(queue, out, [](half a, half b, half c) { return sycl::fma(a, b, c); });
  expect_hosts_bits<half>(queue, out, [](half a, half b, half) { return a / b; });
  expect_hosts_bits<half>(queue, out, [](half a, half b, half c) {
    const sycl::half2 pair = sycl::half2(a, b) * sycl::half2(c, a) + sycl::half2(b, c);
    return pair.x() - pair.y();
  });
}

TEST_P(idioms, bfloats_round_after_each_operation) {
  auto* const out = shared<std::uint16_t>(idiom_items);
  expect_hosts_bits<bfloat16>(queue, out,
                              [](bfloat16 a, bfloat16 b, bfloat16 c) { return a * b + c; });
  expect_hosts_bits<bfloat16>(queue, out, [](bfloat16 a, bfloat16 b, bfloat16) {
    return bfloat16(float(a) * 1.0001F - float(b));
  });
}

TEST_P(idioms, bytes_multiply_with_their_signs) {
  constexpr int count = 256;
  auto* const bytes = shared<std::int8_t>(8UL * count);
  int* const out = shared<int>(count);
  std::mt19937 random(1);
  for (int i = 0; i < 8 * count; ++i) bytes[i] = std::int8_t(random());
  const auto work = [=](std::size_t i) {
    int sum = 5;
    for (int k = 0; k < 4; ++k) sum += bytes[8 * i + k] * std::uint8_t(bytes[8 * i + 4 + k]);
    const std::uint32_t word = i * 2'654'435'761U;
    return sycl::ext::oneapi::dot_acc(word, sum * 1021,
                                      sycl::ext::oneapi::dot_acc(int(word), sum, sum));
  };
  queue.parallel_for(count, [=](sycl::id<1> i) { out[i] = work(i); }).wait_and_throw();
  for (int i = 0; i < count; ++i) ASSERT_EQ(out[i], work(i)) << i;
}

TEST_P(idioms, sums_over_groups_of_any_size_keep_their_order) {
  int* const out = shared<int>(3);
  for (const int size : {32, 96, 256, 288, 1024}) {
    if (std::size_t(size) > device.get_info<sycl::info::device::max_work_group_size>()) continue;
    std::fill_n(out, 3, 0);
    queue.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1> item) {
      const int self = int(item.get_local_id(0));
      const int sum = sycl::reduce_over_group(item.get_group(), self, sycl::plus<>());
      const int least = sycl::reduce_over_group(item.get_group(), -self, sycl::minimum<>());
      const int last =
          sycl::reduce_over_group(item.get_group(), self, [](int, int later) { return later; });
      using tally = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;
      tally(out[0]).fetch_add(sum == size * (size - 1) / 2);
      tally(out[1]).fetch_add(least == 1 - size);
      tally(out[2]).fetch_add(last == size - 1);
    });
    queue.wait_and_throw();
    EXPECT_EQ(std::vector(out, out + 3), std::vector(3, size));
  }
}

TEST_P(idioms, a_struct_that_is_passed_by_value_is_indexed_at_run_time) {
  struct table {
    char tag;
    short values[300];
  } given{};
  for (short i = 0; i < 300; ++i) given.values[i] = short(3 * i);
  int* const out = shared<int>(300);
  queue.parallel_for(300, [=](sycl::id<1> i) {
    const auto read = [](table copy, std::size_t at) { return copy.values[at]; };
    const auto change = [](table copy, std::size_t at) { return ++copy.values[at]; };
    out[i] = change(given, i) + read(given, i);
  });
  queue.wait_and_throw();
  for (int i = 0; i < 300; ++i) ASSERT_EQ(out[i], 6 * i + 1);
}
