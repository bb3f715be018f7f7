// The upper half of a float: its range, with 8 bits of precision.
#pragma once

#include <sycl/builtins/math.hpp>
#include <sycl/builtins/relational.hpp>
#include <sycl/functional.hpp>

namespace sycl::ext::oneapi {

/// Each operation is worked out in float, and rounded to nearest even.
class bfloat16 {
  template <class A, class B>
  using if_operands = detail::only_if<(__is_same(A, bfloat16) && __is_convertible(B, float)) ||
                                      (__is_same(B, bfloat16) && __is_convertible(A, float))>;

public:
  bfloat16() = default;
  constexpr bfloat16(float value) noexcept : bits_(rounded(bit_cast<std::uint32_t>(value))) {}
  /// A template, so that a number converts only by way of float.
  template <class Half, detail::only_if<__is_same(Half, half)> = 0>
  constexpr bfloat16(Half value) noexcept : bfloat16(static_cast<float>(value)) {}

  constexpr operator float() const noexcept { return bit_cast<float>(std::uint32_t{bits_} << 16); }
  constexpr operator half() const noexcept { return operator float(); }

#define FALX_BFLOAT16_OPERATOR(Result, op)                                                         \
  template <class A, class B, if_operands<A, B> = 0>                                               \
  friend constexpr Result operator op(A a, B b) noexcept {                                         \
    return static_cast<float>(a) op static_cast<float>(b);                                         \
  }
#define FALX_BFLOAT16_ARITHMETIC(op)                                                               \
  FALX_BFLOAT16_OPERATOR(bfloat16, op)                                                             \
  constexpr bfloat16& operator op## = (bfloat16 other) noexcept { return *this = *this op other; }

  FALX_BFLOAT16_ARITHMETIC(+)
  FALX_BFLOAT16_ARITHMETIC(-)
  FALX_BFLOAT16_ARITHMETIC(*)
  FALX_BFLOAT16_ARITHMETIC(/)
  FALX_BFLOAT16_OPERATOR(bool, ==)
  FALX_BFLOAT16_OPERATOR(bool, !=)
  FALX_BFLOAT16_OPERATOR(bool, <)
  FALX_BFLOAT16_OPERATOR(bool, >)
  FALX_BFLOAT16_OPERATOR(bool, <=)
  FALX_BFLOAT16_OPERATOR(bool, >=)

#undef FALX_BFLOAT16_ARITHMETIC
#undef FALX_BFLOAT16_OPERATOR

  constexpr bfloat16 operator+() const noexcept { return *this; }
  constexpr bfloat16 operator-() const noexcept { return -operator float(); }
  constexpr bfloat16& operator++() noexcept { return *this += 1.0F; }
  constexpr bfloat16& operator--() noexcept { return *this -= 1.0F; }
  constexpr bfloat16 operator++(int) noexcept {
    const bfloat16 old = *this;
    ++*this;
    return old;
  }
  constexpr bfloat16 operator--(int) noexcept {
    const bfloat16 old = *this;
    --*this;
    return old;
  }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& stream,
                                                      bfloat16& into) {
    if (float value = 0; stream >> value) into = value;
    return stream;
  }

private:
  static constexpr std::uint16_t rounded(std::uint32_t bits) noexcept {
    // Rounding would carry some NaNs into infinity or zero.
    const bool is_nan = (bits & 0x7fff'ffff) > 0x7f80'0000;
    return (is_nan ? bits | 0x0040'0000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }

  std::uint16_t bits_;
};

#define FALX_BFLOAT16_UNARY(name)                                                                  \
  template <class T, detail::only_if<__is_same(T, bfloat16)> = 0> T name(T x) {                    \
    return sycl::name(static_cast<float>(x));                                                      \
  }                                                                                                \
  FALX_BFLOAT16_LANEWISE(name)
#define FALX_BFLOAT16_BINARY(name)                                                                 \
  template <class T, detail::only_if<__is_same(T, bfloat16)> = 0> T name(T x, T y) {               \
    return sycl::name(static_cast<float>(x), static_cast<float>(y));                               \
  }                                                                                                \
  FALX_BFLOAT16_LANEWISE(name)
#define FALX_BFLOAT16_LANEWISE(name)                                                               \
  template <template <class, auto> class Lanes, auto Count, class... Others,                       \
            class = decltype(oneapi::name(bfloat16(), std::declval<const Others&>()[0]...))>       \
  auto name(const Lanes<bfloat16, Count>& x, const Others&... others) {                            \
    return detail::lanewise<Lanes<bfloat16, Count>>(                                               \
        [&](std::size_t i) { return oneapi::name(x[i], others[i]...); });                          \
  }                                                                                                \
  namespace experimental {                                                                         \
  using oneapi::name;                                                                              \
  }

FALX_BFLOAT16_UNARY(ceil)
FALX_BFLOAT16_UNARY(cos)
FALX_BFLOAT16_UNARY(exp)
FALX_BFLOAT16_UNARY(exp10)
FALX_BFLOAT16_UNARY(exp2)
FALX_BFLOAT16_UNARY(fabs)
FALX_BFLOAT16_UNARY(floor)
FALX_BFLOAT16_UNARY(log)
FALX_BFLOAT16_UNARY(log10)
FALX_BFLOAT16_UNARY(log2)
FALX_BFLOAT16_UNARY(rint)
FALX_BFLOAT16_UNARY(rsqrt)
FALX_BFLOAT16_UNARY(sin)
FALX_BFLOAT16_UNARY(sqrt)
FALX_BFLOAT16_UNARY(trunc)
FALX_BFLOAT16_BINARY(fmax)
FALX_BFLOAT16_BINARY(fmin)

template <class T, detail::only_if<__is_same(T, bfloat16)> = 0> bool isnan(T x) {
  return sycl::isnan(float(x));
}
FALX_BFLOAT16_LANEWISE(isnan)

/// The product is exact in float. An inexact sum is made odd, so that rounding it again is right.
template <class T, detail::only_if<__is_same(T, bfloat16)> = 0> T fma(T a, T b, T c) {
  const float product = float(a) * float(b);
  const float sum = __builtin_fmaf(a, b, c);
  const float added = sum - product;
  const float lost = (product - (sum - added)) + (float(c) - added);
  const bool nudges = (lost < 0 || lost > 0) && detail::bits_of(sum) % 2 == 0;
  return nudges ? detail::neighbour(sum, lost > 0) : sum;
}
FALX_BFLOAT16_LANEWISE(fma)

#undef FALX_BFLOAT16_LANEWISE
#undef FALX_BFLOAT16_BINARY
#undef FALX_BFLOAT16_UNARY

} // namespace sycl::ext::oneapi

template <> struct std::hash<sycl::ext::oneapi::bfloat16> {
  std::size_t operator()(sycl::ext::oneapi::bfloat16 value) const noexcept {
    return value == 0 ? 0 : sycl::bit_cast<std::uint16_t>(value);
  }
};

/// What it does not restate, bfloat16 has in common with float.
template <>
class std::numeric_limits<sycl::ext::oneapi::bfloat16> : public std::numeric_limits<float> {
  using type = sycl::ext::oneapi::bfloat16;

public:
  static constexpr bool is_iec559 = false;
  static constexpr int digits = 8;
  static constexpr int digits10 = 2;
  static constexpr int max_digits10 = 4;

  static constexpr type min() noexcept { return 0x1p-126F; }
  static constexpr type max() noexcept { return 0x1.fep127F; }
  static constexpr type lowest() noexcept { return -0x1.fep127F; }
  static constexpr type epsilon() noexcept { return 0x1p-7F; }
  static constexpr type round_error() noexcept { return 0.5F; }
  static constexpr type denorm_min() noexcept { return 0x1p-133F; }
  static constexpr type infinity() noexcept { return __builtin_huge_valf(); }
  static constexpr type quiet_NaN() noexcept { return __builtin_nanf(""); }
  static constexpr type signaling_NaN() noexcept {
    return sycl::bit_cast<type>(std::uint16_t{0x7fa0});
  }
};
