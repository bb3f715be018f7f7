// The relational functions. For a vec, true is -1, and a lane counts as true if its top bit is set.
#pragma once

#include <sycl/builtins/lanewise.hpp>

namespace sycl {

#define FALX_COMPARISONS_FOR(T, ...)                                                               \
  FALX_REAL_OVERLOAD(bool, isequal, (T x, T y), x == y)                                            \
  FALX_REAL_OVERLOAD(bool, isnotequal, (T x, T y), x != y)                                         \
  FALX_REAL_OVERLOAD(bool, isgreater, (T x, T y), x > y)                                           \
  FALX_REAL_OVERLOAD(bool, isgreaterequal, (T x, T y), x >= y)                                     \
  FALX_REAL_OVERLOAD(bool, isless, (T x, T y), x < y)                                              \
  FALX_REAL_OVERLOAD(bool, islessequal, (T x, T y), x <= y)                                        \
  FALX_REAL_OVERLOAD(bool, islessgreater, (T x, T y), x<y || x> y)                                 \
  FALX_REAL_OVERLOAD(bool, isordered, (T x, T y), x == x && y == y)                                \
  FALX_REAL_OVERLOAD(bool, isunordered, (T x, T y), x != x || y != y)                              \
  FALX_REAL_OVERLOAD(bool, isfinite, (T x), __builtin_isfinite(detail::working_t<T>(x)))           \
  FALX_REAL_OVERLOAD(bool, isinf, (T x), __builtin_isinf(detail::working_t<T>(x)))                 \
  FALX_REAL_OVERLOAD(bool, isnan, (T x), __builtin_isnan(detail::working_t<T>(x)))                 \
  FALX_REAL_OVERLOAD(bool, isnormal, (T x),                                                        \
                     isfinite(x) && (x < 0 ? -x : x) >= std::numeric_limits<T>::min())             \
  FALX_REAL_OVERLOAD(bool, signbit, (T x), detail::top_bit(x))
FALX_FOR_REALS(FALX_COMPARISONS_FOR, )
#undef FALX_COMPARISONS_FOR

FALX_LANEWISE(isequal)
FALX_LANEWISE(isnotequal)
FALX_LANEWISE(isgreater)
FALX_LANEWISE(isgreaterequal)
FALX_LANEWISE(isless)
FALX_LANEWISE(islessequal)
FALX_LANEWISE(islessgreater)
FALX_LANEWISE(isordered)
FALX_LANEWISE(isunordered)
FALX_LANEWISE(isfinite)
FALX_LANEWISE(isinf)
FALX_LANEWISE(isnan)
FALX_LANEWISE(isnormal)
FALX_LANEWISE(signbit)

namespace detail {

template <class T> constexpr bool is_set(T lane) {
  if constexpr (__is_same(T, bool))
    return lane;
  else
    return top_bit(lane);
}

template <class A> constexpr std::size_t lanes_set(const A& lanes) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < lanes.size(); ++i) count += is_set(lanes[i]);
  return count;
}

template <class A>
using verdict_t = std::enable_if_t<__is_integral(element_t<A>),
                                   std::conditional_t<shape_of<A>::is_vec, int, bool>>;

} // namespace detail

template <class T, detail::if_integers<T> = 0> constexpr bool any(T x) {
  return detail::top_bit(x);
}
template <class T, detail::if_integers<T> = 0> constexpr bool all(T x) {
  return detail::top_bit(x);
}
template <class A> constexpr detail::verdict_t<A> any(const A& lanes) {
  return detail::lanes_set(lanes) != 0;
}
template <class A> constexpr detail::verdict_t<A> all(const A& lanes) {
  return detail::lanes_set(lanes) == lanes.size();
}

template <class T, class U, class V, detail::if_numbers<T, U, V> = 0>
constexpr T bitselect(T a, U b, V choice) {
  using detail::bits_of;
  return bit_cast<T>(static_cast<detail::bits_t<T>>((bits_of(a) & ~bits_of(choice)) |
                                                    (bits_of(b) & bits_of(choice))));
}
FALX_LANEWISE(bitselect)

template <class T, detail::if_numbers<T> = 0> constexpr T select(T a, T b, bool choice) {
  return choice ? b : a;
}

template <class A, class B, class Choice, class Plain = detail::plain_t<A>,
          detail::only_if<__is_integral(detail::element_t<Choice>) &&
                          __is_same(Plain, detail::plain_t<B>) && detail::fits<Choice, Plain>> = 0>
constexpr Plain select(const A& a, const B& b, const Choice& choice) {
  return detail::from_lanes<Plain>(
      [&](std::size_t i) { return detail::is_set(choice[i]) ? b[i] : a[i]; });
}

} // namespace sycl
