// The C and C++ libraries in kernels, function by function.
#include "compiler/evaluate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstring>
#include <numeric>
#include <random>
#include <string_view>
#include <variant>

namespace falx::test {
namespace {

FALX_DEVICE_SUITE(library);

/// Results, each with the source line that gave it.
template <class T> struct results {
  template <class... Values> void add(int line, Values... given) {
    (..., (lines[count] = line, values[count++] = static_cast<T>(given)));
  }
  std::array<T, 128> values{};
  std::array<int, 128> lines{};
  int count = 0;
};

template <class Function> void expect_as_on_host(sycl::queue& queue, Function function) {
  const auto wanted = function();
  const auto got = evaluate(queue, function);
  ASSERT_EQ(got.count, wanted.count);
  const double tolerance = 100 * std::numeric_limits<decltype(+got.values[0])>::epsilon();
  for (int at = 0; at < got.count; ++at)
    EXPECT_NEAR(got.values[at], wanted.values[at], tolerance * std::abs(wanted.values[at]))
        << "result " << at << ", from line " << got.lines[at];
}

/// Runs `Make<T>` for float, and for double if the device has it.
template <template <class> class Make> void expect_as_on_host(sycl::queue& queue) {
  expect_as_on_host(queue, Make<float>{});
  if (queue.get_device().has(sycl::aspect::fp64)) expect_as_on_host(queue, Make<double>{});
}

template <class T> struct real_functions {
  T x = 0.625, y = 2.75;

  results<T> operator()() const {
    using namespace std;
    results<T> all;
    all.add(__LINE__, sin(x), cos(x), tan(x), asin(x), acos(x), atan(x), atan2(x, y));
    all.add(__LINE__, sinh(x), cosh(x), tanh(x), asinh(x), acosh(y), atanh(x));
    all.add(__LINE__, exp(x), exp2(x), expm1(x), log(x), log2(x), log10(x), log1p(x));
    all.add(__LINE__, pow(x, y), sqrt(x), cbrt(x), hypot(x, y), hypot(x, y, x), lerp(x, y, x));
    all.add(__LINE__, erf(x), erfc(x), tgamma(y), lgamma(x));
    all.add(__LINE__, ceil(y), floor(y), trunc(y), round(y), rint(y), nearbyint(y));
    all.add(__LINE__, lround(y), llround(y), lrint(y), llrint(y));
    all.add(__LINE__, abs(-x), fabs(-x), fmin(x, y), fmax(x, y), fdim(y, x), fma(x, y, x));
    all.add(__LINE__, ldexp(x, 3), scalbn(x, 3), scalbln(x, 3L), ilogb(y), logb(y));
    all.add(__LINE__, fmod(y, x), remainder(y, x), copysign(x, -y), nextafter(x, y) - x);
    int exponent = 0, quotient = 0;
    T whole = 0;
    all.add(__LINE__, frexp(y, &exponent), remquo(y, x, &quotient), modf(y, &whole));
    all.add(__LINE__, exponent, quotient, whole);
    T none = nanf("");
    if constexpr (is_same_v<T, double>) none = nan("");
    all.add(__LINE__, isnan(none), isinf(x), isfinite(x), isnormal(x), signbit(-x), fpclassify(x));
    all.add(__LINE__, isgreater(x, y), isgreaterequal(x, y), isless(x, y), islessequal(x, y));
    all.add(__LINE__, islessgreater(x, y), isunordered(x, none));
    return all;
  }
};

TEST_P(library, has_each_function_of_cmath) { expect_as_on_host<real_functions>(queue); }

template <class T> struct complex_functions {
  std::complex<T> z{0.625, -0.5}, w{1.5, 2};

  results<T> operator()() const {
    results<T> all;
    const auto add = [&](int line, auto... values) {
      (..., all.add(line, values.real(), values.imag()));
    };
    all.add(__LINE__, abs(z), arg(z), norm(z));
    add(__LINE__, z + w, z - w, z * w, z / w, conj(z), proj(z), std::polar(w.real(), w.imag()));
    add(__LINE__, exp(z), log(z), log10(z), sqrt(z), pow(z, w), pow(z, w.real()), pow(w.real(), z));
    add(__LINE__, sin(z), cos(z), tan(z), asin(z), acos(z), atan(z));
    add(__LINE__, sinh(z), cosh(z), tanh(z), asinh(z), acosh(z), atanh(z));
    return all;
  }
};

TEST_P(library, has_each_function_of_complex) { expect_as_on_host<complex_functions>(queue); }

TEST_P(library, inverts_complex_functions_far_from_the_origin) {
  using number = std::complex<float>;
  constexpr float endless = std::numeric_limits<float>::infinity();
  const auto inverses = [](number z) {
    return std::array{asin(z), acos(z), atan(z), asinh(z), acosh(z), atanh(z)};
  };
  auto* const found = shared<std::array<number, 6>>(1);
  const auto is_near = [](float one, float other) {
    return one == other || std::abs(one - other) <= 1e-5F * std::abs(other) + 1e-37F;
  };
  for (const float re : {0.F, -1.5F, 1e20F, -3e38F, endless, -endless})
    for (const float im : {-0.F, 1.5F, -1e20F, 3e38F, endless, -endless}) {
      queue.single_task([=] { *found = inverses({re, im}); }).wait();
      for (int which = 0; const number expected : inverses({re, im})) {
        const number got = (*found)[which++];
        EXPECT_TRUE(is_near(got.real(), expected.real()) && is_near(got.imag(), expected.imag()))
            << "function " << which << " of " << number(re, im) << ": " << got << expected;
      }
    }
}

TEST_P(library, divides_with_a_remainder) {
  expect_as_on_host(queue, [top = -99] {
    results<int> all;
    all.add(__LINE__, std::div(top, 4).quot, std::div(top, 4).rem);
    all.add(__LINE__, std::ldiv(top, 7).quot, std::ldiv(top, 7).rem, std::lldiv(top, -5).rem);
    return all;
  });
}

TEST_P(library, has_the_functions_for_bytes_and_strings) {
  expect_as_on_host(queue, [two = 2] {
    results<int> all;
    char text[12];
    std::memset(text, 0, sizeof text - two + 2);
    std::memcpy(text, "kernels", 4 + two);
    std::memmove(text + 1, text, two);
    all.add(__LINE__, std::strlen(text), std::strcmp(text, "kkenel") == 0);
    all.add(__LINE__, std::strncmp(text, "kkz", two) == 0, std::memcmp(text, "kkz", two + 1) < 0);
    all.add(__LINE__, static_cast<char*>(std::memchr(text, 'n', 6)) - text);
    all.add(__LINE__, std::string_view(text).rfind("el"), std::gcd(6 * two, 8), std::abs(-two));
    return all;
  });
}

template <class T> struct random_numbers {
  unsigned seed = 5;

  template <class Engine> void draw(results<T>& all) const {
    Engine engine{seed};
    all.add(__LINE__, engine() % 1000);
    all.add(__LINE__, std::uniform_real_distribution<T>{1, 2}(engine));
    all.add(__LINE__, std::normal_distribution<T>{10, 1}(engine));
    all.add(__LINE__, std::exponential_distribution<T>{}(engine));
  }

  results<T> operator()() const {
    results<T> all;
    draw<std::minstd_rand>(all);
    draw<std::mt19937>(all);
    draw<std::mt19937_64>(all);
    return all;
  }
};

TEST_P(library, has_engines_and_distributions) { expect_as_on_host<random_numbers>(queue); }

int plus_one(int value) { return value + 1; }
int negated(int value) { return -value; }
struct operation {
  const char* name;
  int (*apply)(int);
};
constexpr operation operations[] = {{"plus", plus_one}, {"minus", negated}, {"none", nullptr}};

TEST_P(library, calls_through_constant_tables) {
  expect_as_on_host(queue, [two = 2] {
    results<int> all;
    for (int at = 0; at < two; ++at) all.add(__LINE__, operations[at].apply(7));
    all.add(__LINE__, (two == 2 ? negated : plus_one)(7));
    using number = std::variant<char, int>;
    const number left = two == 2 ? number{'a'} : number{1};
    const number right = two == 2 ? number{1} : number{'a'};
    const auto sizes = [](auto one, auto other) { return int(10 * sizeof one + sizeof other); };
    all.add(__LINE__, std::visit(sizes, left, right));
    return all;
  });
}

} // namespace
} // namespace falx::test
