// What vec, its swizzles and marray have in common: they are lanes of scalars, on which operators
// and built-in functions work one lane at a time.
#pragma once

#include <sycl/detail/scalars.hpp>

namespace sycl {

template <class DataT, int NumElements> class vec;
template <class DataT, std::size_t NumElements> class marray;

namespace detail {

namespace lane_operators {
/// The base of every class with lanes. `Plain` is the vec or marray that holds such a value. Only
/// argument-dependent look-up finds the operators in this namespace.
template <class Plain> struct lanes {};
} // namespace lane_operators

template <class Plain> Plain plain_behind(const lane_operators::lanes<Plain>*);
void plain_behind(...);

/// The vec or marray that a T's value is, or void if T has no lanes.
template <class T> using plain_t = decltype(detail::plain_behind(static_cast<T*>(nullptr)));

template <class Plain> struct shape {
  static constexpr std::size_t size = 0;
  static constexpr bool is_vec = false;
};

template <class T, int N> struct shape<vec<T, N>> {
  using element = T;
  static constexpr std::size_t size = N;
  static constexpr bool is_vec = true;
  template <class U> using with = vec<U, N>;
  using truth = vec<signed_of_size<sizeof(T)>, N>;
  static constexpr int true_value = -1;
};

template <class T, std::size_t N> struct shape<marray<T, N>> {
  using element = T;
  static constexpr std::size_t size = N;
  static constexpr bool is_vec = false;
  template <class U> using with = marray<U, N>;
  using truth = marray<bool, N>;
  static constexpr int true_value = 1;
};

template <class T> using shape_of = shape<plain_t<T>>;
template <class T> inline constexpr std::size_t lane_count = shape_of<T>::size;
template <class T> using element_t = typename shape_of<T>::element;

/// The plain type of the first operand with the most lanes, or void if none has any.
template <class... Operands> struct widest {
  using type = void;
};
template <class First, class... Rest> struct widest<First, Rest...> {
  using later = typename widest<Rest...>::type;
  using type = std::conditional_t<(lane_count<First> >= shape<later>::size), plain_t<First>, later>;
};
template <class... Operands> using widest_t = typename widest<Operands...>::type;

/// Whether an operand has a lane for each of Plain's, and is of its family.
template <class Operand, class Plain>
inline constexpr bool fits =
    lane_count<Operand> == shape<Plain>::size && shape_of<Operand>::is_vec == shape<Plain>::is_vec;

/// Lane `index` of an operand that fits Plain; any other operand is one Scalar for all lanes.
template <class Plain, class Scalar, class Operand, only_if<fits<Operand, Plain>> = 0>
constexpr element_t<Operand> lane(const Operand& operand, std::size_t index) {
  return operand[index];
}
template <class Plain, class Scalar, class Operand,
          only_if<!fits<Operand, Plain> && __is_convertible(const Operand&, Scalar)> = 0>
constexpr Scalar lane(const Operand& operand, std::size_t) {
  return operand;
}

/// A Result whose lanes are `make(index)`.
template <class Result, class Make> constexpr Result from_lanes(const Make& make) {
  Result result{};
  for (std::size_t index = 0; index < Result::size(); ++index)
    result[index] = static_cast<typename Result::value_type>(make(index));
  return result;
}

/// The answers of `test(index)`: bools for a marray, and 0 or -1 for a vec.
template <class Plain, class Test>
constexpr typename shape<Plain>::truth truth_from_lanes(const Test& test) {
  return from_lanes<typename shape<Plain>::truth>(
      [&](std::size_t index) { return test(index) ? shape<Plain>::true_value : 0; });
}

/// How many lanes an argument of a constructor of Plain fills; more than any has, if it is unfit.
template <class Plain, class Part> constexpr std::size_t lanes_filled() {
  using element = typename shape<Plain>::element;
  if constexpr (__is_convertible(const Part&, element))
    return 1;
  else if constexpr (lane_count<Part> != 0)
    if (shape_of<Part>::is_vec == shape<Plain>::is_vec && __is_same(element_t<Part>, element))
      return lane_count<Part>;
  return shape<Plain>::size + 1;
}

template <class Plain, class... Parts>
using if_parts_fill = only_if<(lanes_filled<Plain, Parts>() + ... + 0) == shape<Plain>::size>;

/// Lays scalars and lanes out one after another.
template <class T, class... Parts> constexpr void concatenate(T* out, const Parts&... parts) {
  const auto append = [&](const auto& part) {
    if constexpr (__is_convertible(decltype(part), T))
      *out++ = static_cast<T>(part);
    else
      for (std::size_t index = 0; index < part.size(); ++index) *out++ = part[index];
  };
  (append(parts), ...);
}

} // namespace detail
} // namespace sycl
