// How a work-item adds to a reduction.
#pragma once

#include <sycl/detail/builder.hpp>
#include <sycl/detail/index_array.hpp>
#include <sycl/functional.hpp>

namespace sycl {
namespace detail {

/// A value, or none yet. T need not have a default constructor.
template <class T> struct maybe {
  maybe() noexcept : nothing{} {}
  maybe(const T& first) noexcept : value(first), present(true) {}

  union {
    char nothing[sizeof(T)];
    T value;
  };
  bool present = false;
};

/// A reduction's operation, over partial sums that have a start() even if it has no identity.
template <class T, class Operation, bool HasIdentity> struct combiner {
  using partial = T;
  static constexpr bool has_identity = true;

  partial start() const { return identity; }
  partial operator()(const partial& a, const partial& b) const {
    return static_cast<T>(Operation(operation)(a, b));
  }
  static const T& value_of(const partial& sum) { return sum; }

  Operation operation;
  T identity;
};

template <class T, class Operation> struct combiner<T, Operation, false> {
  using partial = maybe<T>;
  static constexpr bool has_identity = false;

  partial start() const { return {}; }
  partial operator()(const partial& a, const partial& b) const {
    if (!a.present) return b;
    if (!b.present) return a;
    return static_cast<T>(Operation(operation)(a.value, b.value));
  }
  static const T& value_of(const partial& sum) { return sum.value; }

  Operation operation;
};

} // namespace detail

/// A view of the work-item's own partial sums. The operators are members, so that they also apply
/// to the temporary that a subscript gives.
template <class T, class BinaryOperation, int Dimensions, bool HasIdentity = true> class reducer {
  using combiner = detail::combiner<T, BinaryOperation, HasIdentity>;
  using kind = detail::operation_kind;

  template <kind Kind>
  static constexpr bool is_scalar_with =
      Dimensions == 0 && detail::kind_of<BinaryOperation> == Kind;

public:
  using value_type = T;
  using binary_operation = BinaryOperation;
  static constexpr int dimensions = Dimensions;

  reducer(const reducer&) = delete;
  reducer& operator=(const reducer&) = delete;

  template <int D = Dimensions, detail::only_if<D == 0> = 0> reducer& combine(const T& partial) {
    *sums_ = (*combiner_)(*sums_, partial);
    return *this;
  }

  template <int D = Dimensions, detail::only_if<(D > 0)> = 0>
  reducer<T, BinaryOperation, D - 1, HasIdentity> operator[](std::size_t index) {
    return detail::builder::make<reducer<T, BinaryOperation, D - 1, HasIdentity>>(combiner_,
                                                                                  sums_ + index);
  }

  template <bool Has = HasIdentity, detail::only_if<Has> = 0> T identity() const {
    return combiner_->start();
  }

#define FALX_SHORTHAND(op, name, condition)                                                        \
  template <kind Kind = kind::name, detail::only_if<is_scalar_with<Kind> && (condition)> = 0>      \
  reducer& operator op(const T& partial) {                                                         \
    return combine(partial);                                                                       \
  }

  FALX_SHORTHAND(+=, plus, true)
  FALX_SHORTHAND(*=, multiplies, true)
  FALX_SHORTHAND(&=, bit_and, std::is_integral_v<T>)
  FALX_SHORTHAND(|=, bit_or, std::is_integral_v<T>)
  FALX_SHORTHAND(^=, bit_xor, std::is_integral_v<T>)

#undef FALX_SHORTHAND

  template <kind Kind = kind::plus, detail::only_if<is_scalar_with<Kind> && std::is_integral_v<T> &&
                                                    !std::is_same_v<T, bool>> = 0>
  reducer& operator++() {
    return combine(1);
  }
  template <class Self = reducer> auto operator++(int) -> decltype(void(++std::declval<Self&>())) {
    ++*this;
  }

private:
  friend detail::builder;

  reducer(const combiner* how, typename combiner::partial* sums) noexcept
      : combiner_(how), sums_(sums) {}

  const combiner* combiner_;
  typename combiner::partial* sums_;
};

} // namespace sycl
