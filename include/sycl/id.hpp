// A point in an index space.
#pragma once

#include <sycl/range.hpp>

namespace sycl {

template <int Dimensions = 1, bool WithOffset = true> class item;

namespace detail {

/// What a one-dimensional id or item converts to. The conversion is no template, so that it can be
/// followed by one to any other arithmetic type.
template <int Dimensions>
using scalar_index = std::conditional_t<Dimensions == 1, std::size_t, unavailable<>>;

} // namespace detail

template <int Dimensions = 1> class id : public detail::index_array<id<Dimensions>, Dimensions> {
public:
  constexpr id() noexcept = default;

  template <int D = Dimensions, detail::only_if<D == 1> = 0>
  constexpr id(std::size_t dim0) noexcept {
    this->values_[0] = dim0;
  }
  template <int D = Dimensions, detail::only_if<D == 2> = 0>
  constexpr id(std::size_t dim0, std::size_t dim1) noexcept : id(range<2>(dim0, dim1)) {}
  template <int D = Dimensions, detail::only_if<D == 3> = 0>
  constexpr id(std::size_t dim0, std::size_t dim1, std::size_t dim2) noexcept
      : id(range<3>(dim0, dim1, dim2)) {}

  constexpr id(const range<Dimensions>& extent) noexcept {
    for (int d = 0; d < Dimensions; ++d) this->values_[d] = extent[d];
  }
  template <bool WithOffset>
  constexpr id(const item<Dimensions, WithOffset>& work_item) noexcept : id(work_item.get_id()) {}

  constexpr operator detail::scalar_index<Dimensions>() const noexcept { return this->values_[0]; }

  /// As under DPC++. One dimension needs none, and it would be ambiguous there.
  template <int D = Dimensions, detail::only_if<D != 1> = 0>
  constexpr explicit operator range<Dimensions>() const noexcept {
    range<Dimensions> extent;
    for (int d = 0; d < Dimensions; ++d) extent[d] = this->values_[d];
    return extent;
  }

  // A one-dimensional id converts both to and from a number, which would make these ambiguous. In
  // them it acts as the number.
#define FALX_AS_NUMBER(op, condition)                                                              \
  template <class T, detail::only_if<Dimensions == 1 && (condition)> = 0>                          \
  friend constexpr auto operator op(const id& lhs, const T& rhs) noexcept {                        \
    using common = decltype(lhs[0] + rhs);                                                         \
    return static_cast<common>(lhs[0]) op static_cast<common>(rhs);                                \
  }                                                                                                \
  template <class T, detail::only_if<Dimensions == 1 && (condition)> = 0>                          \
  friend constexpr auto operator op(const T& lhs, const id& rhs) noexcept {                        \
    using common = decltype(lhs + rhs[0]);                                                         \
    return static_cast<common>(lhs) op static_cast<common>(rhs[0]);                                \
  }

  FALX_AS_NUMBER(==, __is_floating_point(T) || detail::is_index_scalar<T>)
  FALX_AS_NUMBER(!=, __is_floating_point(T) || detail::is_index_scalar<T>)
  FALX_AS_NUMBER(+, __is_floating_point(T))
  FALX_AS_NUMBER(-, __is_floating_point(T))
  FALX_AS_NUMBER(*, __is_floating_point(T))
  FALX_AS_NUMBER(/, __is_floating_point(T))
  FALX_AS_NUMBER(<, __is_floating_point(T))
  FALX_AS_NUMBER(>, __is_floating_point(T))
  FALX_AS_NUMBER(<=, __is_floating_point(T))
  FALX_AS_NUMBER(>=, __is_floating_point(T))

#undef FALX_AS_NUMBER
};

id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

namespace detail {

/// The position of `index` in `extent`, where the last dimension varies fastest.
template <int Dimensions>
constexpr std::size_t linear_index(const id<Dimensions>& index,
                                   const range<Dimensions>& extent) noexcept {
  std::size_t linear = index[0];
  for (int d = 1; d < Dimensions; ++d) linear = linear * extent[d] + index[d];
  return linear;
}

/// The inverse of linear_index.
template <int Dimensions>
constexpr id<Dimensions> index_at(std::size_t linear, const range<Dimensions>& extent) noexcept {
  id<Dimensions> index;
  for (int d = Dimensions - 1; d > 0; --d) {
    index[d] = linear % extent[d];
    linear /= extent[d];
  }
  index[0] = linear;
  return index;
}

} // namespace detail

} // namespace sycl
