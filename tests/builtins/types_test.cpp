// half, vec and marray.
#include "same_everywhere.hpp"

using sycl::half;
using sycl::rounding_mode;

static_assert(sizeof(sycl::float3) == 16 && alignof(sycl::float3) == 16 &&
              alignof(sycl::double16) == 64);
static_assert(sizeof(sycl::mfloat3) == 12 && sizeof(half) == 2);
static_assert(std::is_trivially_copyable_v<sycl::half4> && std::is_standard_layout_v<sycl::int2>);
static_assert(std::is_same_v<decltype(half() + 1), half> &&
              std::is_same_v<decltype(half() * 1.0F), float>);
static_assert(std::is_same_v<decltype(sycl::double2() < 1), sycl::long2>);
static_assert(std::is_same_v<decltype(sycl::vec(1.0F, 2.0F)), sycl::float2>);
static_assert(!std::is_constructible_v<sycl::int4, int, int> &&
              !std::is_convertible_v<int, sycl::int4>);
static_assert(!std::is_invocable_v<std::modulus<>, sycl::float2, sycl::float2>);
static_assert(!std::is_invocable_v<std::plus<>, sycl::float2, sycl::int2>);
static_assert(!std::is_assignable_v<decltype(std::declval<sycl::int2&>().xx()), sycl::int2>);
static_assert(!std::is_assignable_v<decltype(std::declval<const sycl::int2&>().yx()), sycl::int2>);
static_assert(std::numeric_limits<half>::max() == 65504 &&
              std::numeric_limits<half>::epsilon() == 0x1p-10);

FALX_DEVICE_SUITE(types);

TEST_P(types, half_rounds_every_operation) {
  expect_everywhere({2048, 2052, 1 + 0x1p-10, 0x1p-24, 65504}, [](int one) {
    half count = 2048 * one;
    const half stuck = count + 1 + 1;
    count += 3;
    // Through float this would be a tie, and round down.
    return values(stuck, count, half(one + 0x1p-11 + 0x1p-40), half(0x1.1p-25F * one),
                  half(65519 * one));
  });
}

TEST_P(types, swizzles_read_before_they_write) {
  expect_everywhere({2, 1, 13, 14, 14, 13, 1, 1, 2, 13, 26}, [](int one) {
    sycl::int4 v(one, 2, 3, 4);
    v.xy() = v.yx();
    v.hi() += 10;
    const sycl::int4 mixed(v.wzyx().lo(), v.yy());
    return values(v, mixed, v.even(), v.swizzle<sycl::elem::z>() * 2);
  });
}

TEST_P(types, operators_work_on_each_lane) {
  expect_everywhere({9, 7, 0, -1, 0, 1, 44, 254, 1, 2, 2, 3, -0.5, 1.5}, [](int one) {
    const sycl::int2 v(one, 3);
    sycl::mint2 m(one, 2);
    const sycl::mint2 before = m++;
    return values(10 - v, v > 2, before == 2, sycl::uchar2(150, 255 * one) << 1, before, m,
                  sycl::half2(one, 3) - 1.5);
  });
}

TEST_P(types, conversions_follow_the_rounding_mode) {
  expect_everywhere({2, -4, 2, -3, 2, -4, 3, -3, 2, -4}, [](int one) {
    const sycl::float2 v(2.5F * one, -3.5F);
    return values(v.convert<int>(), v.convert<int, rounding_mode::rtz>(),
                  v.convert<int, rounding_mode::rte>(), v.convert<int, rounding_mode::rtp>(),
                  v.convert<int, rounding_mode::rtn>());
  });
  expect_everywhere({0x1p31 - 128, -0x1p24, 0x1p31, -0x1p24, 0x1p31 - 128, -0x1p24 - 2, 65504, 0,
                     INFINITY, 0x1p-24},
                    [](int one) {
                      const sycl::int2 whole(INT32_MAX * one, -(1 << 24) - 1);
                      const sycl::double2 real(1e9 * one, 1e-30);
                      return values(whole.convert<float, rounding_mode::rtz>(),
                                    whole.convert<float, rounding_mode::rtp>(),
                                    whole.convert<float, rounding_mode::rtn>(),
                                    real.convert<half, rounding_mode::rtz>(),
                                    real.convert<half, rounding_mode::rtp>());
                    });
}

TEST_P(types, loads_and_stores_count_in_whole_vectors) {
  expect_everywhere({6, 5, 4, 4, 0x3f800000}, [](int one) {
    int memory[] = {one, 2, 3, 4, 5, 6};
    sycl::int3 v;
    v.load(1, memory);
    v.zyx().store(0, memory);
    return values(memory[0], memory[1], memory[2], memory[3],
                  sycl::float2(one).as<sycl::int2>().y());
  });
}
