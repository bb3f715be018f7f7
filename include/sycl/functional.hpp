// The function objects of reductions and group algorithms, and their identities.
#pragma once

#include <sycl/detail/lanes.hpp>

#include <functional>
#include <limits>
#include <type_traits>

namespace sycl {

namespace ext::oneapi {
class bfloat16;
} // namespace ext::oneapi

namespace detail {

/// The greater or the lesser, lane by lane for a vec or an marray. Of equals, the first.
template <bool Greater, class X, class Y>
constexpr auto extreme(const X& x, const Y& y) -> std::decay_t<decltype(true ? y : x)> {
  if constexpr (lane_count<X> != 0)
    return from_lanes<plain_t<X>>([&](std::size_t i) { return extreme<Greater>(x[i], y[i]); });
  else
    return (Greater ? x < y : y < x) ? y : x;
}

} // namespace detail

#define FALX_FUNCTION_OBJECT(name, expression)                                                     \
  template <class T = void> struct name {                                                          \
    constexpr T operator()(const T& x, const T& y) const { return static_cast<T>(expression); }    \
  };                                                                                               \
  template <> struct name<void> {                                                                  \
    using is_transparent = void;                                                                   \
    template <class X, class Y>                                                                    \
    constexpr auto operator()(const X& x, const Y& y) const                                        \
        -> std::decay_t<decltype(expression)> {                                                    \
      return expression;                                                                           \
    }                                                                                              \
  };

FALX_FUNCTION_OBJECT(plus, (x + y))
FALX_FUNCTION_OBJECT(multiplies, (x * y))
FALX_FUNCTION_OBJECT(bit_and, (x & y))
FALX_FUNCTION_OBJECT(bit_or, (x | y))
FALX_FUNCTION_OBJECT(bit_xor, (x ^ y))
FALX_FUNCTION_OBJECT(logical_and, (x && y))
FALX_FUNCTION_OBJECT(logical_or, (x || y))
FALX_FUNCTION_OBJECT(minimum, detail::extreme<false>(x, y))
FALX_FUNCTION_OBJECT(maximum, detail::extreme<true>(x, y))

#undef FALX_FUNCTION_OBJECT

namespace detail {

enum class operation_kind { other, plus, multiplies, bit_and, bit_or, bit_xor, all, any, min, max };

template <class Operation> inline constexpr operation_kind kind_of = operation_kind::other;

#define FALX_KIND(function_object, kind)                                                           \
  template <class T>                                                                               \
  inline constexpr operation_kind kind_of<function_object<T>> = operation_kind::kind;

// Programs use the standard library's function objects as freely as SYCL's.
#define FALX_KIND_WITH_STD(name, kind) FALX_KIND(sycl::name, kind) FALX_KIND(std::name, kind)

FALX_KIND_WITH_STD(plus, plus)
FALX_KIND_WITH_STD(multiplies, multiplies)
FALX_KIND_WITH_STD(bit_and, bit_and)
FALX_KIND_WITH_STD(bit_or, bit_or)
FALX_KIND_WITH_STD(bit_xor, bit_xor)
FALX_KIND_WITH_STD(logical_and, all)
FALX_KIND_WITH_STD(logical_or, any)
FALX_KIND(minimum, min)
FALX_KIND(maximum, max)

#undef FALX_KIND_WITH_STD
#undef FALX_KIND

/// Floating-point types that are classes to C++.
template <class T>
inline constexpr bool is_narrow_float =
    std::is_same_v<T, half> || std::is_same_v<T, ext::oneapi::bfloat16>;

template <operation_kind Kind, class T> constexpr bool has_identity() {
  switch (Kind) {
  case operation_kind::other: return false;
  case operation_kind::bit_and:
  case operation_kind::bit_or:
  case operation_kind::bit_xor: return std::is_integral_v<T>;
  case operation_kind::all:
  case operation_kind::any: return std::is_same_v<T, bool>;
  default: return std::is_arithmetic_v<T> || is_narrow_float<T>;
  }
}

/// Beyond has_identity, it also serves the group algorithms on vec and marray, element by element.
template <operation_kind Kind, class T> constexpr T identity_of() {
  using limits = std::numeric_limits<T>;
  if constexpr (Kind == operation_kind::multiplies || Kind == operation_kind::all)
    return T(1);
  else if constexpr (Kind == operation_kind::bit_and)
    return static_cast<T>(-1);
  else if constexpr (Kind == operation_kind::min)
    return std::is_integral_v<T> ? limits::max() : limits::infinity();
  else if constexpr (Kind == operation_kind::max && std::is_integral_v<T>)
    return limits::lowest();
  else if constexpr (Kind == operation_kind::max)
    return T(-__builtin_huge_valf());
  else
    return T(0);
}

template <operation_kind Kind, class T, bool = has_identity<Kind, T>()> struct identity_value {};
template <operation_kind Kind, class T> struct identity_value<Kind, T, true> {
  static constexpr T value = identity_of<Kind, T>();
};

} // namespace detail

template <class BinaryOperation, class AccumulatorT>
struct has_known_identity
    : std::bool_constant<detail::has_identity<detail::kind_of<std::remove_cv_t<BinaryOperation>>,
                                              std::remove_cv_t<AccumulatorT>>()> {};
template <class BinaryOperation, class AccumulatorT>
inline constexpr bool has_known_identity_v =
    has_known_identity<BinaryOperation, AccumulatorT>::value;

template <class BinaryOperation, class AccumulatorT>
struct known_identity : detail::identity_value<detail::kind_of<std::remove_cv_t<BinaryOperation>>,
                                               std::remove_cv_t<AccumulatorT>> {};
template <class BinaryOperation, class AccumulatorT>
inline constexpr AccumulatorT known_identity_v =
    known_identity<BinaryOperation, AccumulatorT>::value;

} // namespace sycl
