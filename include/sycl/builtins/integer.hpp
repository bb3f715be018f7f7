// The integer functions. abs, clamp, max and min are in common.hpp.
#pragma once

#include <sycl/builtins/lanewise.hpp>

namespace sycl {
namespace detail {

/// An integer of T's signedness that holds any product of two.
template <class T> struct twice_as_wide {
  using narrow = signed_of_size<2 * sizeof(T)>;
  using type = std::conditional_t<
      std::is_signed_v<T>, std::conditional_t<sizeof(T) == 8, __int128_t, narrow>,
      std::conditional_t<sizeof(T) == 8, __uint128_t, std::make_unsigned_t<narrow>>>;
};
template <class T> using wide_t = typename twice_as_wide<T>::type;

template <class T> inline constexpr int bit_count = 8 * sizeof(T);

} // namespace detail

#define FALX_UNARY(name, ...)                                                                      \
  template <class T, detail::if_integers<T> = 0> constexpr T name(T x) {                           \
    return static_cast<T>(__VA_ARGS__);                                                            \
  }                                                                                                \
  FALX_LANEWISE(name)
FALX_UNARY(clz, __builtin_clzg(detail::bits_of(x), detail::bit_count<T>))
FALX_UNARY(ctz, __builtin_ctzg(detail::bits_of(x), detail::bit_count<T>))
FALX_UNARY(popcount, __builtin_popcountg(detail::bits_of(x)))
#undef FALX_UNARY

#define FALX_BINARY(name, ...)                                                                     \
  template <class T, class U, detail::if_integers<T, U> = 0> constexpr T name(T x, U y) {          \
    return static_cast<T>(__VA_ARGS__);                                                            \
  }                                                                                                \
  FALX_LANEWISE(name)
FALX_BINARY(abs_diff, x > y ? detail::bits_of(x) - detail::bits_of(y)
                            : detail::bits_of(y) - detail::bits_of(x))
FALX_BINARY(add_sat, __builtin_elementwise_add_sat(x, y))
FALX_BINARY(sub_sat, __builtin_elementwise_sub_sat(x, y))
FALX_BINARY(hadd, (x & y) + ((x ^ y) >> 1))
FALX_BINARY(rhadd, (x | y) - ((x ^ y) >> 1))
FALX_BINARY(mul_hi, (detail::wide_t<T>(x) * detail::wide_t<T>(y)) >> detail::bit_count<T>)
FALX_BINARY(rotate,
            __builtin_elementwise_fshl(detail::bits_of(x), detail::bits_of(x), detail::bits_of(y)))
#undef FALX_BINARY

template <class T, class U, class V, detail::if_integers<T, U, V> = 0>
constexpr T mad_hi(T a, U b, V c) {
  return static_cast<T>(detail::bits_of(sycl::mul_hi(a, b)) + detail::bits_of(c));
}
FALX_LANEWISE(mad_hi)

template <class T, class U, class V, detail::if_integers<T, U, V> = 0>
constexpr T mad_sat(T a, U b, V c) {
  using wide = detail::wide_t<T>;
  using limits = std::numeric_limits<T>;
  const auto exact = static_cast<wide>(wide(a) * wide(b) + wide(c));
  if (exact > wide(limits::max())) return limits::max();
  return exact < wide(limits::min()) ? limits::min() : static_cast<T>(exact);
}
FALX_LANEWISE(mad_sat)

template <class T, class U, detail::if_integers<T, U> = 0, detail::only_if<sizeof(T) == 4> = 0>
constexpr T mul24(T x, U y) {
  return static_cast<T>(detail::bits_of(x) * detail::bits_of(y));
}
FALX_LANEWISE(mul24)

template <class T, class U, class V, detail::if_integers<T, U, V> = 0,
          detail::only_if<sizeof(T) == 4> = 0>
constexpr T mad24(T x, U y, V z) {
  return static_cast<T>(detail::bits_of(sycl::mul24(x, y)) + detail::bits_of(z));
}
FALX_LANEWISE(mad24)

template <class High, class Low, detail::if_integers<High> = 0,
          detail::only_if<(sizeof(High) < 8) && __is_same(Low, detail::bits_t<High>)> = 0>
constexpr detail::wide_t<High> upsample(High high, Low low) {
  using wide = detail::wide_t<High>;
  return static_cast<wide>(detail::bits_t<wide>{detail::bits_of(high)} << detail::bit_count<High> |
                           low);
}
FALX_LANEWISE(upsample)

} // namespace sycl
