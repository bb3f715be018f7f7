// The functions that the CPU's device library spells out, over all exponents and at their edges.
#include "vectoriser/on_cpu.hpp"

#include <bit>
#include <cmath>
#include <random>

namespace falx::test {
namespace {

class vector_maths : public on_cpu {
protected:
  template <class Real> static std::vector<Real> arguments() {
    using limits = std::numeric_limits<Real>;
    using word = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
    std::vector<Real> all{0,
                          -Real(0),
                          1,
                          -1,
                          limits::infinity(),
                          -limits::infinity(),
                          limits::quiet_NaN(),
                          limits::min(),
                          limits::denorm_min(),
                          limits::max()};
    std::mt19937_64 source(sizeof(Real));
    for (int turn = 1; turn < 6000; ++turn) {
      const Real unit = std::generate_canonical<Real, 64>(source);
      all.insert(all.end(),
                 {std::bit_cast<Real>(word(source())), unit * 2, (unit - Real(0.5)) * 300,
                  (unit - Real(0.5)) * 1500, Real(turn * 3 * 1.5707963267948966192L)});
    }
    return all;
  }

  template <class Real, class Function>
  void expect_within(double limit, const Function& function, long double (*exact)(long double)) {
    using limits = std::numeric_limits<Real>;
    const std::vector<Real> inputs = arguments<Real>();
    Real* values = shared<Real>(inputs.size());
    std::ranges::copy(inputs, values);
    queue.parallel_for(inputs.size(), [=](sycl::id<1> i) { values[i] = function(values[i]); })
        .wait();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const long double right = exact(inputs[i]);
      if (std::isnan(right)) {
        ASSERT_TRUE(std::isnan(values[i])) << inputs[i];
      } else if (std::isinf(Real(right)) || right == 0) {
        ASSERT_EQ(values[i], Real(right)) << inputs[i];
        ASSERT_EQ(std::signbit(values[i]), std::signbit(right)) << inputs[i];
      } else {
        const long double ulp = std::ldexp(
            1.0L, std::max(std::ilogb(right) + 1, limits::min_exponent) - limits::digits);
        ASSERT_LE(std::fabs(values[i] - right) / ulp, limit) << inputs[i];
      }
    }
  }
};

#define FALX_SWEEP(name, Real, limit, exact)                                                       \
  TEST_F(vector_maths, name##_of_##Real) {                                                         \
    expect_within<Real>(limit, [](Real x) { return sycl::name(x); }, exact);                       \
  }

FALX_SWEEP(exp, float, 3, expl)
FALX_SWEEP(exp, double, 3, expl)
FALX_SWEEP(exp2, float, 3, exp2l)
FALX_SWEEP(log, float, 3, logl)
FALX_SWEEP(log, double, 3, logl)
FALX_SWEEP(log2, float, 3, log2l)
FALX_SWEEP(sin, float, 4, sinl)
FALX_SWEEP(sin, double, 4, sinl)
FALX_SWEEP(cos, float, 4, cosl)
FALX_SWEEP(cos, double, 4, cosl)
FALX_SWEEP(exp10, float, 3, exp10l)
FALX_SWEEP(cbrt, float, 2, cbrtl)
FALX_SWEEP(cbrt, double, 2, cbrtl)
FALX_SWEEP(rsqrt, float, 2, [](long double x) { return 1 / sqrtl(x); })

TEST_F(vector_maths, pow_of_float) {
  expect_within<float>(
      1, [](float x) { return sycl::pow(x, 2.625F); },
      [](long double x) { return powl(x, 2.625L); });
  expect_within<float>(
      1, [](float y) { return sycl::pow(1.375F, y); },
      [](long double y) { return powl(1.375L, y); });
  float* powers = shared<float>(16);
  queue.parallel_for(16, [=](sycl::id<1> i) { powers[i] = sycl::pow(3.0F, float(i)); }).wait();
  for (int i = 0, exact = 1; i < 16; ++i, exact *= 3) EXPECT_EQ(powers[i], exact);
}

TEST_F(vector_maths, pow_gives_a_negative_base_its_sign) {
  const auto check = [&]<class Real>(Real) {
    using limits = std::numeric_limits<Real>;
    const Real sizes[] = {0,
                          0.5,
                          1,
                          2,
                          2.5,
                          3,
                          0x1p60,
                          limits::denorm_min(),
                          limits::infinity(),
                          limits::quiet_NaN()};
    constexpr std::size_t count = 2 * std::size(sizes);
    Real *const values = shared<Real>(count), *const powers = shared<Real>(count * count);
    for (std::size_t i = 0; i < count; ++i) values[i] = i % 2 != 0 ? -sizes[i / 2] : sizes[i / 2];
    queue
        .parallel_for(
            count * count,
            [=](std::size_t i) { powers[i] = sycl::pow(values[i / count], values[i % count]); })
        .wait();
    for (std::size_t i = 0; i < count * count; ++i) {
      const Real x = values[i / count], y = values[i % count], wanted = std::pow(x, y);
      if (std::isnan(wanted)) {
        EXPECT_TRUE(std::isnan(powers[i])) << x << '^' << y;
        continue;
      }
      EXPECT_EQ(std::signbit(powers[i]), std::signbit(wanted)) << x << '^' << y;
      EXPECT_EQ(std::nextafter(powers[i], wanted), wanted) << x << '^' << y;
    }
  };
  check(0.F);
  check(0.);
}

} // namespace
} // namespace falx::test
