// The operators of vec, its swizzles and marray. Each exists where the element type has it.
#pragma once

#include <sycl/detail/lanes.hpp>

#include <utility>

namespace sycl::detail::lane_operators {

template <class Operand, class Plain>
inline constexpr bool is_operand =
    __is_same(plain_t<Operand>, Plain) ||
    (!fits<Operand, Plain> && __is_convertible(const Operand&, element_t<Plain>));

/// The element type on which an operator works, if the operands go together.
template <class Plain, class A, class B, class T = element_t<Plain>>
using common_element = std::enable_if_t<is_operand<A, Plain> && is_operand<B, Plain>, T>;

/// The plain type of a vec, marray or swizzle that can be assigned to.
template <class Target, class Plain = plain_t<std::remove_reference_t<Target>>>
using assignable_plain = std::enable_if_t<std::is_assignable_v<Target&, const Plain&>, Plain>;

#define FALX_BINARY(OP)                                                                            \
  template <class A, class B, class Plain = widest_t<A, B>, class T = common_element<Plain, A, B>, \
            class = decltype(std::declval<T>() OP std::declval<T>())>
#define FALX_EACH_LANE(OP)                                                                         \
  [&](std::size_t i) { return lane<Plain, T>(a, i) OP lane<Plain, T>(b, i); }

#define FALX_ARITHMETIC(OP)                                                                        \
  FALX_BINARY(OP) constexpr Plain operator OP(const A& a, const B& b) {                            \
    return from_lanes<Plain>(FALX_EACH_LANE(OP));                                                  \
  }                                                                                                \
  template <class A, class B, class Plain = assignable_plain<A>,                                   \
            class T = common_element<Plain, Plain, B>,                                             \
            class = decltype(std::declval<T>() OP std::declval<T>())>                              \
  constexpr decltype(auto) operator OP## = (A && a, const B& b) {                                  \
    return a = from_lanes<Plain>(FALX_EACH_LANE(OP));                                              \
  }
FALX_ARITHMETIC(+)
FALX_ARITHMETIC(-)
FALX_ARITHMETIC(*)
FALX_ARITHMETIC(/)
FALX_ARITHMETIC(%)
FALX_ARITHMETIC(&)
FALX_ARITHMETIC(|)
FALX_ARITHMETIC(^)
FALX_ARITHMETIC(<<)
FALX_ARITHMETIC(>>)
#undef FALX_ARITHMETIC

#define FALX_TEST(OP)                                                                              \
  FALX_BINARY(OP) constexpr auto operator OP(const A& a, const B& b) {                             \
    return truth_from_lanes<Plain>(FALX_EACH_LANE(OP));                                            \
  }
FALX_TEST(==)
FALX_TEST(!=)
FALX_TEST(<)
FALX_TEST(>)
FALX_TEST(<=)
FALX_TEST(>=)
FALX_TEST(&&)
FALX_TEST(||)
#undef FALX_TEST
#undef FALX_EACH_LANE
#undef FALX_BINARY

#define FALX_UNARY(OP, build)                                                                      \
  template <class A, class = decltype(OP std::declval<element_t<A>>())>                            \
  constexpr auto operator OP(const A& a) {                                                         \
    return build<plain_t<A>>([&](std::size_t i) { return OP a[i]; });                              \
  }
FALX_UNARY(+, from_lanes)
FALX_UNARY(-, from_lanes)
FALX_UNARY(~, from_lanes)
FALX_UNARY(!, truth_from_lanes)
#undef FALX_UNARY

#define FALX_STEP(OP)                                                                              \
  template <class A, class Plain = assignable_plain<A>,                                            \
            class = decltype(OP std::declval<element_t<Plain>&>())>                                \
  constexpr decltype(auto) operator OP(A&& a) {                                                    \
    Plain stepped = a;                                                                             \
    for (std::size_t i = 0; i < Plain::size(); ++i) OP stepped[i];                                 \
    return a = stepped;                                                                            \
  }                                                                                                \
  template <class A, class Plain = assignable_plain<A>,                                            \
            class = decltype(OP std::declval<element_t<Plain>&>())>                                \
  constexpr Plain operator OP(A&& a, int) {                                                        \
    const Plain old = a;                                                                           \
    OP a;                                                                                          \
    return old;                                                                                    \
  }
FALX_STEP(++)
FALX_STEP(--)
#undef FALX_STEP

} // namespace sycl::detail::lane_operators
