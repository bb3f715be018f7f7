// What range and id share: up to three sizes, and element-wise arithmetic on them.
#pragma once

#include <cstddef>
#include <type_traits>

namespace sycl::detail {

/// Removes an overload unless `Condition` holds: `template <class T, only_if<...> = 0>`.
template <bool Condition> using only_if = std::enable_if_t<Condition, int>;

/// Keeps a parameter from taking part in deduction.
template <class T> using given = std::enable_if_t<true, T>;

/// Stands in for a type in a member that an instantiation must not offer.
template <int Tag = 0> struct unavailable {
  unavailable() = delete;
};

template <class T>
inline constexpr bool is_index_scalar =
    __is_integral(T) || (__is_enum(T) && __is_convertible(T, std::size_t));

template <class Derived, int Dimensions> class index_array {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "SYCL has one, two or three dimensions");

public:
  static constexpr int dimensions = Dimensions;

  constexpr std::size_t get(int dimension) const noexcept { return values_[dimension]; }
  constexpr std::size_t& operator[](int dimension) noexcept { return values_[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return values_[dimension]; }

  friend constexpr bool operator==(const Derived& lhs, const Derived& rhs) noexcept {
    bool equal = true;
    for (int d = 0; d < Dimensions; ++d) equal &= lhs.values_[d] == rhs.values_[d];
    return equal;
  }
  friend constexpr bool operator!=(const Derived& lhs, const Derived& rhs) noexcept {
    return !(lhs == rhs);
  }

#define FALX_EACH_ELEMENT(value)                                                                   \
  Derived result;                                                                                  \
  for (int d = 0; d < Dimensions; ++d) result.values_[d] = value;                                  \
  return result;

#define FALX_BINARY(op)                                                                            \
  friend constexpr Derived operator op(const Derived& lhs, const Derived& rhs) noexcept {          \
    FALX_EACH_ELEMENT(lhs.values_[d] op rhs.values_[d])                                            \
  }                                                                                                \
  template <class T, only_if<is_index_scalar<T>> = 0>                                              \
  friend constexpr Derived operator op(const Derived& lhs, const T& rhs) noexcept {                \
    FALX_EACH_ELEMENT(lhs.values_[d] op static_cast<std::size_t>(rhs))                             \
  }                                                                                                \
  template <class T, only_if<is_index_scalar<T>> = 0>                                              \
  friend constexpr Derived operator op(const T& lhs, const Derived& rhs) noexcept {                \
    FALX_EACH_ELEMENT(static_cast<std::size_t>(lhs) op rhs.values_[d])                             \
  }

#define FALX_ARITHMETIC(op)                                                                        \
  FALX_BINARY(op)                                                                                  \
  friend constexpr Derived& operator op## = (Derived & lhs, const Derived& rhs) noexcept {         \
    return lhs = lhs op rhs;                                                                       \
  }                                                                                                \
  template <class T, only_if<is_index_scalar<T>> = 0>                                              \
  friend constexpr Derived& operator op## = (Derived & lhs, const T& rhs) noexcept {               \
    return lhs = lhs op rhs;                                                                       \
  }

  FALX_ARITHMETIC(+)
  FALX_ARITHMETIC(-)
  FALX_ARITHMETIC(*)
  FALX_ARITHMETIC(/)
  FALX_ARITHMETIC(%)
  FALX_ARITHMETIC(<<)
  FALX_ARITHMETIC(>>)
  FALX_ARITHMETIC(&)
  FALX_ARITHMETIC(|)
  FALX_ARITHMETIC(^)
  FALX_BINARY(&&)
  FALX_BINARY(||)
  FALX_BINARY(<)
  FALX_BINARY(>)
  FALX_BINARY(<=)
  FALX_BINARY(>=)

#undef FALX_ARITHMETIC
#undef FALX_BINARY
#undef FALX_EACH_ELEMENT

  friend constexpr Derived operator+(const Derived& rhs) noexcept { return rhs; }
  friend constexpr Derived operator-(const Derived& rhs) noexcept { return 0 - rhs; }
  friend constexpr Derived& operator++(Derived& rhs) noexcept { return rhs += 1; }
  friend constexpr Derived& operator--(Derived& rhs) noexcept { return rhs -= 1; }
  friend constexpr Derived operator++(Derived& lhs, int) noexcept { return ++lhs - 1; }
  friend constexpr Derived operator--(Derived& lhs, int) noexcept { return --lhs + 1; }

protected:
  std::size_t values_[Dimensions] = {};
};

} // namespace sycl::detail
