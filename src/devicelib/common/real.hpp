// One spelling for float and double, of what every target supplies and of the formats' layout.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#define FALX_UNARY(name)                                                                           \
  extern "C" [[gnu::const]] float name##f(float) noexcept;                                         \
  extern "C" [[gnu::const]] double name(double) noexcept;                                          \
  inline float name(float x) { return name##f(x); }
#define FALX_BINARY(name)                                                                          \
  extern "C" [[gnu::const]] float name##f(float, float) noexcept;                                  \
  extern "C" [[gnu::const]] double name(double, double) noexcept;                                  \
  inline float name(float x, float y) { return name##f(x, y); }

namespace falx::devicelib {

// clang-format off
FALX_UNARY(asinh) FALX_UNARY(cos) FALX_UNARY(cosh) FALX_UNARY(exp) FALX_UNARY(lgamma)
FALX_UNARY(log) FALX_UNARY(log1p) FALX_UNARY(sin) FALX_UNARY(sinh)
FALX_BINARY(atan2) FALX_BINARY(fmod) FALX_BINARY(hypot)

template <class T> T fabs(T x) { return __builtin_elementwise_abs(x); }
template <class T> T sqrt(T x) { return __builtin_elementwise_sqrt(x); }
template <class T> T trunc(T x) { return __builtin_elementwise_trunc(x); }
template <class T> T fmax(T x, T y) { return __builtin_elementwise_maxnum(x, y); }
template <class T> T copysign(T x, T y) { return __builtin_elementwise_copysign(x, y); }
template <class T> T fma(T x, T y, T z) { return __builtin_elementwise_fma(x, y, z); }
template <class T> bool isnan(T x) { return __builtin_isnan(x); }
template <class T> bool isinf(T x) { return __builtin_isinf(x); }
template <class T> bool isfinite(T x) { return __builtin_isfinite(x); }
// clang-format on

template <class T> using limits = std::numeric_limits<T>;
template <class T> inline constexpr T infinity = limits<T>::infinity();
template <class T> inline constexpr int fraction_bits = limits<T>::digits - 1;
template <class T> inline constexpr int bias = limits<T>::max_exponent - 1;

template <class T> using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
template <class T> bits<T> bits_of(T x) { return __builtin_bit_cast(bits<T>, x); }
template <class T> T from_bits(bits<T> x) { return __builtin_bit_cast(T, x); }

/// The result must be a normal number.
template <class T> T power_of_two(int exponent) {
  return from_bits<T>(static_cast<bits<T>>(exponent + bias<T>) << fraction_bits<T>);
}

/// floor(log2(|x|)), for a finite x other than zero.
template <class T> int exponent_of(T x) {
  const int shift = fabs(x) < limits<T>::min() ? limits<T>::digits : 0;
  const T normal = fabs(x) * power_of_two<T>(shift);
  return static_cast<int>(bits_of(normal) >> fraction_bits<T>) - bias<T> - shift;
}

/// x * 2^n, rounded once.
template <class T> T scale(T x, int n) {
  // A step down stops short of the subnormal numbers, so that only the last product rounds.
  constexpr int least = 1 - bias<T>;
  for (int round = 0; round < 2; ++round) {
    const int step = n > bias<T> ? bias<T> : n < least ? least + limits<T>::digits : 0;
    x *= power_of_two<T>(step);
    n -= step;
  }
  return x * power_of_two<T>(n > bias<T> ? bias<T> : n < least ? least : n);
}

} // namespace falx::devicelib
