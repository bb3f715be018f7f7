#pragma once

#include <sycl/detail/index_array.hpp>

#include <iosfwd>
#include <limits>
#include <typeindex> // The lightest header that declares std::hash.

namespace sycl {

class half;

namespace detail {

/// Whether arithmetic on the two gives a half. With a float or a double it gives that type instead.
template <class A, class B>
inline constexpr bool is_half_arithmetic =
    __is_same(A, half) ? __is_same(B, half) || __is_integral(B)
                       : __is_same(B, half) && __is_integral(A);

} // namespace detail

/// IEEE 754 binary16. Every operation rounds its result, so a device with native arithmetic and one
/// that works in float agree. Comparisons go through the conversion to float.
class half {
public:
  half() = default;
  constexpr half(float value) noexcept : value_(static_cast<_Float16>(value)) {}
  /// Going through float would round twice.
  template <class T, detail::only_if<__is_arithmetic(T)> = 0>
  constexpr half(T value) noexcept : value_(static_cast<_Float16>(value)) {}

  constexpr operator float() const noexcept { return value_; }

#define FALX_HALF_OPERATOR(OP)                                                                     \
  template <class A, class B, detail::only_if<detail::is_half_arithmetic<A, B>> = 0>               \
  friend constexpr half operator OP(A a, B b) noexcept {                                           \
    return static_cast<float>(a) OP static_cast<float>(b);                                         \
  }                                                                                                \
  template <class T, detail::only_if<__is_convertible(T, float)> = 0>                              \
  constexpr half& operator OP## = (const T& other) noexcept {                                      \
    return *this = *this OP other;                                                                 \
  }
  FALX_HALF_OPERATOR(+)
  FALX_HALF_OPERATOR(-)
  FALX_HALF_OPERATOR(*)
  FALX_HALF_OPERATOR(/)
#undef FALX_HALF_OPERATOR

  constexpr half operator+() const noexcept { return *this; }
  constexpr half operator-() const noexcept { return -static_cast<float>(value_); }
  constexpr half& operator++() noexcept { return *this += 1; }
  constexpr half& operator--() noexcept { return *this -= 1; }
  constexpr half operator++(int) noexcept {
    const half old = *this;
    ++*this;
    return old;
  }
  constexpr half operator--(int) noexcept {
    const half old = *this;
    --*this;
    return old;
  }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& stream,
                                                      half& into) {
    if (double value = 0; stream >> value) into = value;
    return stream;
  }

private:
  _Float16 value_;
};

} // namespace sycl

template <> struct std::hash<sycl::half> {
  std::size_t operator()(sycl::half value) const noexcept {
    return value == 0 ? 0 : __builtin_bit_cast(unsigned short, value);
  }
};

/// What it does not restate, binary16 has in common with float.
template <> class std::numeric_limits<sycl::half> : public std::numeric_limits<float> {
  static constexpr sycl::half from_bits(unsigned short bits) noexcept {
    return __builtin_bit_cast(sycl::half, bits);
  }

public:
  static constexpr int digits = 11;
  static constexpr int digits10 = 3;
  static constexpr int max_digits10 = 5;
  static constexpr int min_exponent = -13;
  static constexpr int min_exponent10 = -4;
  static constexpr int max_exponent = 16;
  static constexpr int max_exponent10 = 4;

  static constexpr sycl::half min() noexcept { return from_bits(0x0400); }
  static constexpr sycl::half max() noexcept { return from_bits(0x7bff); }
  static constexpr sycl::half lowest() noexcept { return from_bits(0xfbff); }
  static constexpr sycl::half epsilon() noexcept { return from_bits(0x1400); }
  static constexpr sycl::half round_error() noexcept { return from_bits(0x3800); }
  static constexpr sycl::half infinity() noexcept { return from_bits(0x7c00); }
  static constexpr sycl::half quiet_NaN() noexcept { return from_bits(0x7e00); }
  static constexpr sycl::half signaling_NaN() noexcept { return from_bits(0x7d00); }
  static constexpr sycl::half denorm_min() noexcept { return from_bits(0x0001); }
};
