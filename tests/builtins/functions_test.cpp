// The built-in functions whose results are exact.
#include "same_everywhere.hpp"

using sycl::half;

static_assert(std::is_same_v<decltype(sycl::step<sycl::float2>(1, {})), sycl::float2>);
static_assert(std::is_same_v<decltype(sycl::smoothstep<sycl::mhalf3>(0, 1, {})), sycl::mhalf3>);
static_assert(std::is_same_v<decltype(sycl::nan(std::integral_constant<unsigned, 1>())), float> &&
              std::is_same_v<decltype(sycl::nan(1ULL)), double>);

FALX_DEVICE_SUITE(functions);

TEST_P(functions, integer_functions_do_not_overflow) {
  expect_everywhere(
      {127, -128, 0, INT32_MAX - 1, INT32_MAX, -2, 255, 5, 32767, -32768, 0x1p32 - 1}, [](int one) {
        const sycl::char2 ends(100 * one, -100);
        return values(
            sycl::add_sat(ends, ends), sycl::sub_sat(1U * one, 2U),
            sycl::hadd(INT32_MAX * one, INT32_MAX - 1), sycl::rhadd(INT32_MAX * one, INT32_MAX - 1),
            sycl::hadd(-one, -2), sycl::abs_diff(sycl::uchar(one - 1), sycl::uchar(255)),
            sycl::abs(-5L * one),
            sycl::mad_sat(sycl::short2(300 * one), sycl::short2(300, -300), sycl::short2(1)),
            sycl::mul_hi(~0UL * one, 1UL << 32));
      });
}

TEST_P(functions, bit_functions_know_the_width) {
  expect_everywhere({7, 8, 16, 63, 8, 3, 0x80, -255, 0x0f, -1, 7}, [](int one) {
    return values(sycl::clz(sycl::uchar2(one, 0)), sycl::ctz(short(one - 1)), sycl::clz(1L * one),
                  sycl::popcount(std::int8_t(-one)),
                  sycl::rotate(sycl::uchar2(0x81 * one, 1), sycl::uchar2(9, 7)),
                  sycl::upsample(std::int8_t(-one), sycl::uchar(1)),
                  sycl::bitselect(0xff * one, 0, 0xf0), sycl::mul_hi(-one, 5),
                  sycl::mad24(2 * one, 3, 1));
  });
}

TEST_P(functions, special_values_are_those_of_opencl) {
  expect_everywhere(
      {0.0, -0.0, 0.0, INFINITY, -INFINITY, -0.0, -8, -INFINITY, -1, NAN, NAN, NAN, -0.0, -3, 2,
       -0.0, 0.0},
      [](int one) {
        const float x = one;
        return values(sycl::sinpi(3 * x), sycl::sinpi(-2 * x), sycl::cospi(1.5F * x),
                      sycl::tanpi(0.5F * x), sycl::tanpi(1.5F * x), sycl::tanpi(x),
                      sycl::rint(sycl::pown(-2 * x, 3)), sycl::pown(-0.0F * x, -1),
                      sycl::pown(-x, (1 << 25) + 1), sycl::rootn(-x, 2), sycl::powr(x - 1, 0.0F),
                      sycl::powr(-x, 2.0F), sycl::rootn(-0.0F * x, 3), sycl::maxmag(-3 * x, 2.0F),
                      sycl::minmag(-3 * x, 2.0F), sycl::sign(-0.0F * x), sycl::sign(NAN * x));
      });
}

TEST_P(functions, second_results_go_through_pointers) {
  expect_everywhere(
      {0.75, 1 - 0x1p-24, -2, -1, -0.25, -1, 0.75, 4, -1, 4, -1, 1 - 0x1p-11}, [](int one) {
        sycl::float2 floors;
        float whole = 0;
        half half_whole = 0;
        int exponent = 0, quotient = 0, sign = 0;
        const sycl::float2 parts = sycl::fract(sycl::float2(-1.25F * one, -1e-20F), &floors);
        const float part = sycl::modf(-1.25F * one, &whole);
        const double mantissa = sycl::frexp(12.0 * one, &exponent);
        const float rest = sycl::remquo(11.0F * one, 3.0F, sycl::private_ptr<int>(&quotient));
        sycl::lgamma_r(-0.5F * one, &sign);
        return values(parts, floors, part, whole, mantissa, exponent, rest, quotient, sign,
                      sycl::fract(half(-1e-7F * one), &half_whole));
      });
}

TEST_P(functions, smoothstep_of_halves_rounds_each_step) {
  if (!device.has(sycl::aspect::fp16)) GTEST_SKIP() << "the device has no half";
  // With one rounding the result would be 0.0740966796875.
  expect_everywhere({0.07403564453125}, [](int one) {
    return values(sycl::smoothstep(half(0), half(3), half(0.5F * one)));
  });
}

TEST_P(functions, remquo_gives_seven_bits_of_the_quotient) {
  expect_everywhere({1, -1, -0.0, -1, 0x1p127, NAN, 100, -44, -127, 0, 0, 0}, [](int one) {
    using six = sycl::marray<float, 6>;
    const six x(301 * one, -601, -254, 383, 0x1p127F, 1);
    const six y(3, 2, 2, 3, INFINITY, 0);
    sycl::marray<int, 6> quotients;
    const six rests = sycl::remquo(x, y, &quotients);
    return values(rests, quotients);
  });
}

TEST_P(functions, scalars_serve_every_lane) {
  expect_everywhere({1.5, 4, 8, 32, 2, 3, 0, 1, 2, 3.5, 0, 2, 1 + 0x1p-10}, [](int one) {
    const sycl::float2 v(one, 4);
    return values(sycl::fmax(v, 1.5), sycl::ldexp(v, 3), sycl::clamp(sycl::mint2(one, 4), 2, 3),
                  sycl::step(2.0F, v), sycl::mix(v, sycl::float2(3), 0.5F), sycl::ilogb(v),
                  sycl::nextafter(half(one), half(2)));
  });
}

TEST_P(functions, truth_is_minus_one_in_a_vec) {
  expect_everywhere({0, -1, 0, 1, 1, 0, 0, 5, 8, 7, 6, 0}, [](int one) {
    const sycl::double2 v(one, NAN);
    const sycl::int2 a(5, 6), b(7, 8);
    return values(sycl::isnan(v), sycl::isnan(sycl::mfloat2(one, NAN)), sycl::any(sycl::isnan(v)),
                  sycl::all(sycl::isnan(v)), sycl::any(sycl::int2(one)),
                  sycl::select(a, b, sycl::int2(one, -one)),
                  sycl::select(sycl::mint2(5, 6), sycl::mint2(7, 8), sycl::mbool2(one, false)),
                  sycl::isnormal(half(1e-6F * one)));
  });
}

TEST_P(functions, lengths_neither_overflow_nor_vanish) {
  expect_everywhere(
      {5, 5 * 0x1p100, 5 * 0x1p-100, 5 * 0x1p900, 500, 0, 1, 0, 0, 11, 0, 0, 1, 0}, [](int one) {
        const sycl::float2 v(3 * one, 4);
        return values(sycl::length(v), sycl::length(v * 0x1p100F), sycl::length(v * 0x1p-100F),
                      sycl::length(v.convert<double>() * 0x1p900),
                      sycl::distance(sycl::half2(300 * one, 0), sycl::half2(0, 400)),
                      sycl::normalize(sycl::float2(0, 0x1p-140F * one)), sycl::normalize(v * 0),
                      sycl::dot(v, sycl::float2(1, 2)),
                      sycl::cross(sycl::float4(one, 0, 0, 9), sycl::float4(0, 1, 0, 9)));
      });
}
