// Kernels whose LLVM operations SPIR-V lacks. Each must give what the same code gives on the host.
#include "harness/every_device.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <random>

namespace {

using std::uint64_t;
using results = std::array<uint64_t, 12>;

class awkward : public falx::test::on_device {
protected:
  /// `function` takes two numbers and returns results.
  template <class Function> void expect_as_on_host(Function function) {
    constexpr uint64_t edges[] = {
        0, 1, 0x7fffffff, 0x80000000, INT64_MAX, uint64_t{1} << 63, UINT64_MAX, 0xffffff};
    constexpr std::size_t count = 256;
    auto* const inputs = shared<uint64_t>(2 * count);
    auto* const outputs = shared<results>(count);
    std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat
    for (std::size_t index = 0; index < count; ++index) {
      inputs[2 * index] = index < 64 ? edges[index / 8] : random();
      inputs[2 * index + 1] = index < 64 ? edges[index % 8] : random() >> index % 64;
    }
    queue
        .parallel_for(count,
                      [=](std::size_t index) {
                        outputs[index] = function(inputs[2 * index], inputs[2 * index + 1]);
                      })
        .wait_and_throw();
    for (std::size_t index = 0; index < count; ++index)
      ASSERT_EQ(outputs[index], function(inputs[2 * index], inputs[2 * index + 1]))
          << "of " << inputs[2 * index] << " and " << inputs[2 * index + 1];
  }
};
INSTANTIATE_TEST_SUITE_P(on, awkward,
                         testing::Range<std::size_t>(0, sycl::device::get_devices().size()),
                         falx::test::device_label);

TEST_P(awkward, integers_of_odd_widths) {
  expect_as_on_host([](uint64_t a, uint64_t b) -> results {
    using u24 = unsigned _BitInt(24);
    using u65 = unsigned _BitInt(65);
    const __uint128_t product = static_cast<__uint128_t>(a) * b;
    const auto negative = static_cast<__int128>(product | static_cast<__uint128_t>(1) << 127);
    return {uint64_t(u24(u24(a) * u24(b))),
            uint64_t(u24(u24(a) - u24(b)) >> 3),
            uint64_t((u65(a) + u65(b)) >> 1),
            uint64_t(product >> 64),
            uint64_t(product >> b % 128),
            uint64_t(product << a % 128 >> 64),
            uint64_t(negative >> b % 128),
            uint64_t(product / (a >> 7 | 1)),
            uint64_t(negative % (b >> 1 | 2)),
            negative < -static_cast<__int128>(a),
            uint64_t(static_cast<_BitInt(24)>(a) >> 5)};
  });
}

TEST_P(awkward, integer_intrinsics) {
  expect_as_on_host([](uint64_t a, uint64_t b) -> results {
    const auto x = static_cast<std::int64_t>(a);
    const auto y = static_cast<std::int64_t>(b);
    std::int64_t wrapped = 0;
    return {__builtin_add_overflow(x, y, &wrapped),
            __builtin_sub_overflow(x, y, &wrapped),
            __builtin_mul_overflow(x, y, &wrapped),
            __builtin_add_overflow(x, b, &wrapped),
            __builtin_bitreverse64(a),
            __builtin_bswap32(b),
            std::rotl(a, int(b % 64)),
            uint64_t(std::countl_zero(b)),
            uint64_t(std::countr_zero(std::uint16_t(a))),
            uint64_t(__builtin_elementwise_add_sat(x, y)),
            __builtin_elementwise_sub_sat(a, b),
            uint64_t(int(x > y) - int(x < y))};
  });
}

TEST_P(awkward, real_intrinsics) {
  expect_as_on_host([](uint64_t a, uint64_t b) -> results {
    const auto bits = [](double value) { return std::bit_cast<uint64_t>(value); };
    const auto any = std::bit_cast<double>(a);
    const double plain = static_cast<std::int32_t>(b) / 64.0;
    int exponent = 0;
    double whole = 0;
    return {bits(std::frexp(plain, &exponent)),
            uint64_t(exponent),
            bits(std::modf(plain, &whole)),
            bits(whole),
            bits(std::ldexp(plain, int(a % 40) - 20)),
            uint64_t(std::lrint(plain)),
            uint64_t(std::fpclassify(any)),
            std::isnormal(any),
            bits(__builtin_elementwise_minimum(plain, -0.0))};
  });
}

TEST_P(awkward, vectors_of_odd_lengths_and_of_truths) {
  expect_as_on_host([](uint64_t a, uint64_t b) -> results {
    using five = std::uint32_t __attribute__((ext_vector_type(5)));
    using four = std::uint16_t __attribute__((ext_vector_type(4)));
    using truths = bool __attribute__((ext_vector_type(4)));
    const five lanes = five{1, 2, 3, 4, 5} * std::uint32_t(a) + std::uint32_t(b);
    const truths less =
        __builtin_convertvector(__builtin_bit_cast(four, a) < __builtin_bit_cast(four, b), truths);
    return {lanes[b % 5], __builtin_reduce_add(lanes), __builtin_reduce_max(lanes),
            __builtin_reduce_or(less), __builtin_reduce_and(less)};
  });
}

TEST_P(awkward, pointers_into_several_kinds_of_memory) {
  const uint64_t* const global = new (shared<uint64_t>()) uint64_t(77);
  expect_as_on_host([=](uint64_t a, uint64_t b) -> results {
    static constexpr const char* names[] = {"zero", "one", "two"};
    uint64_t own[8] = {a, b, a ^ b};
    std::memmove(own + a % 3, own + b % 3, 4 * sizeof a);
    const uint64_t* const either = a & 1 ? global : &own[b % 8];
    return {*either, uint64_t(names[a % 3][b % 3]), own[2], own[4]};
  });
}

TEST_P(awkward, a_store_of_three_bytes_spares_the_fourth) {
  using pixel = std::array<std::uint8_t, 3>;
  auto* const pixels = shared<pixel>(8);
  pixels[0] = {1, 2, 3};
  pixels[3] = {4, 5, 6};
  queue
      .single_task([=] {
        pixel copy = pixels[0];
        ++copy[1];
        pixels[2] = copy;
      })
      .wait_and_throw();
  EXPECT_EQ(pixels[2], (pixel{1, 3, 3}));
  EXPECT_EQ(pixels[3], (pixel{4, 5, 6}));
}

TEST_P(awkward, a_closure_beyond_the_limit_on_parameters_on_an_immediate_list) {
  std::array<int, 500> table{};
  table[499] = 7;
  int* const value = new (shared<int>()) int(499);
  sycl::queue immediate(queue.get_context(), device,
                        sycl::ext::intel::property::queue::immediate_command_list());
  immediate.single_task([=] { *value = table[*value]; }).wait();
  EXPECT_EQ(*value, 7);
}

} // namespace
