// Each maths function in a kernel, against long double on the host, within OpenCL's ULP limits.
#include "harness/every_device.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace {

using exact = long double;
constexpr exact pi = std::numbers::pi_v<exact>;

exact sin_pi(exact x) {
  const exact whole = std::rint(x);
  return std::sin(pi * (x - whole)) * (std::fmod(whole, 2) == 0 ? 1 : -1);
}
exact cos_pi(exact x) { return sin_pi(0.5L - std::fabs(std::remainder(x, 2))); }
exact root(exact x, int n) {
  return n == 0 || (x < 0 && n % 2 == 0)
             ? NAN
             : std::copysign(std::pow(std::fabs(x), 1.0L / n), n % 2 ? x : 1);
}

// X(name, arguments, ULP, the exact result from x, y and n)
// clang-format off
#define FUNCTIONS(X) \
  SAME(X, acos, (x), 4) SAME(X, acosh, (x), 4) SAME(X, asin, (x), 4) SAME(X, asinh, (x), 4) \
  SAME(X, atan, (x), 5) SAME(X, atan2, (x, y), 6) SAME(X, atanh, (x), 5) SAME(X, cbrt, (x), 2) \
  SAME(X, ceil, (x), 0) SAME(X, copysign, (x, y), 0) SAME(X, cos, (x), 4) SAME(X, cosh, (x), 4) \
  SAME(X, erf, (x), 16) SAME(X, erfc, (x), 16) SAME(X, exp, (x), 3) SAME(X, exp2, (x), 3) \
  SAME(X, expm1, (x), 3) SAME(X, fdim, (x, y), 0) SAME(X, floor, (x), 0) SAME(X, fma, (x, y, x), 0) \
  SAME(X, fmax, (x, y), 0) SAME(X, fmin, (x, y), 0) SAME(X, fmod, (x, y), 0) \
  SAME(X, hypot, (x, y), 4) SAME(X, ldexp, (x, n), 0) SAME(X, log, (x), 3) SAME(X, log10, (x), 3) \
  SAME(X, log1p, (x), 2) SAME(X, log2, (x), 3) SAME(X, logb, (x), 0) SAME(X, pow, (x, y), 16) \
  SAME(X, remainder, (x, y), 0) SAME(X, rint, (x), 0) SAME(X, round, (x), 0) SAME(X, sin, (x), 4) \
  SAME(X, sinh, (x), 4) SAME(X, sqrt, (x), 0) SAME(X, tan, (x), 5) SAME(X, tanh, (x), 5) \
  SAME(X, tgamma, (x), 16) SAME(X, trunc, (x), 0) \
  X(acospi, (x), 5, std::acos(x) / pi) X(asinpi, (x), 5, std::asin(x) / pi) \
  X(atanpi, (x), 5, std::atan(x) / pi) X(atan2pi, (x, y), 6, std::atan2(x, y) / pi) \
  X(sinpi, (x), 4, sin_pi(x)) X(cospi, (x), 4, cos_pi(x)) \
  X(tanpi, (x), 6, sin_pi(x) / (cos_pi(x) + 0)) X(exp10, (x), 3, ::exp10l(x)) \
  X(rsqrt, (x), 2, 1 / std::sqrt(x)) X(pown, (x, n), 16, std::pow(x, exact(n))) \
  X(rootn, (x, n), 16, root(x, n))
#define SAME(X, name, arguments, limit) X(name, arguments, limit, std::name arguments)
// clang-format on

struct function {
  const char* name;
  double limit;
  exact (*reference)(exact x, exact y, int n);
};

#define ROW(name, arguments, limit, wanted)                                                        \
  {#name, limit,                                                                                   \
   [](exact x, [[maybe_unused]] exact y, [[maybe_unused]] int n) -> exact { return wanted; }},
constexpr function catalogue[] = {FUNCTIONS(ROW)};
#undef ROW

constexpr std::size_t samples = 4096;

int whole_for(std::size_t sample) { return static_cast<int>(sample % 23) - 11; }

/// Special values, then by turns any bit pattern, small numbers and moderate ones.
template <class T> void fill_inputs(T* inputs) {
  using limits = std::numeric_limits<T>;
  const T specials[] = {0,
                        -0.0F,
                        1,
                        -1,
                        0.5F,
                        -2.5F,
                        limits::infinity(),
                        -limits::infinity(),
                        limits::quiet_NaN(),
                        limits::max(),
                        limits::min(),
                        limits::denorm_min()};
  constexpr std::size_t kinds = std::size(specials);
  std::mt19937_64 random(7); // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (std::size_t i = 0; i < 2 * samples; ++i) {
    const std::size_t sample = i / 2;
    const double span = sample % 3 == 1 ? 1.5 : 120;
    if (sample < kinds * kinds)
      inputs[i] = specials[i % 2 ? sample / kinds : sample % kinds];
    else if (sample % 3 == 0)
      inputs[i] = sycl::bit_cast<T>(static_cast<sycl::detail::bits_t<T>>(random()));
    else
      inputs[i] = std::uniform_real_distribution(-span, span)(random);
    if (sycl::isnan(inputs[i])) inputs[i] = limits::quiet_NaN();
  }
}

template <class T> double ulp_between(T got, exact wanted) {
  using limits = std::numeric_limits<T>;
  if (std::isnan(wanted) || sycl::isnan(got))
    return std::isnan(wanted) == sycl::isnan(got) ? 0 : INFINITY;
  // Infinity counts as the first power of two past the range.
  const exact end = std::ldexp(1.0L, limits::max_exponent);
  wanted = std::clamp(wanted, -end, end);
  const int exponent =
      std::clamp(std::ilogb(wanted), limits::min_exponent - 1, limits::max_exponent - 1);
  return std::fabs(std::clamp<exact>(got, -end, end) - wanted) /
         std::ldexp(1.0L, exponent + 1 - limits::digits);
}

class accuracy : public falx::test::on_device {
protected:
  template <class T> void expect_within_limits() {
    T* inputs = shared<T>(2 * samples);
    T* results = shared<T>(std::size(catalogue) * samples);
    fill_inputs(inputs);
    queue.parallel_for(samples, [=](sycl::id<1> i) {
      const T x = inputs[2 * i], y = inputs[2 * i + 1];
      const int n = whole_for(i);
      std::size_t row = 0;
#define CALL(name, arguments, ...) results[row++ * samples + i] = sycl::name arguments;
      FUNCTIONS(CALL)
#undef CALL
    });
    queue.wait_and_throw();

    for (const auto& [name, limit, reference] : catalogue) {
      for (std::size_t i = 0; i < samples; ++i) {
        const exact x = inputs[2 * i], y = inputs[2 * i + 1];
        const double error = ulp_between(results[i], reference(x, y, whole_for(i)));
        // A limit of 0 means correctly rounded, and the reference is itself rounded.
        if (error <= std::max(limit, 0.501)) continue;
        ADD_FAILURE() << name << " is " << error << " ULP off at x = " << x << ", y = " << y
                      << ", n = " << whole_for(i);
        break;
      }
      results += samples;
    }
  }
};

} // namespace

INSTANTIATE_TEST_SUITE_P(on, accuracy,
                         testing::Range<std::size_t>(0, sycl::device::get_devices().size()),
                         falx::test::device_label);

TEST_P(accuracy, of_float) { expect_within_limits<float>(); }

TEST_P(accuracy, of_double) {
  if (!device.has(sycl::aspect::fp64)) GTEST_SKIP() << "the device has no double";
  expect_within_limits<double>();
}

TEST_P(accuracy, of_half) {
  if (!device.has(sycl::aspect::fp16)) GTEST_SKIP() << "the device has no half";
  expect_within_limits<sycl::half>();
}
