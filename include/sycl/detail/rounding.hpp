// Conversions between scalars, with a rounding mode.
#pragma once

#include <sycl/detail/scalars.hpp>

namespace sycl {

enum class rounding_mode : int { automatic, rte, rtz, rtp, rtn };

namespace detail {

template <rounding_mode Mode, class T> T round_to_whole(T value) {
  if constexpr (Mode <= rounding_mode::rte) return __builtin_elementwise_roundeven(value);
  if constexpr (Mode == rounding_mode::rtp) return __builtin_elementwise_ceil(value);
  if constexpr (Mode == rounding_mode::rtn) return __builtin_elementwise_floor(value);
  return value;
}

/// Positive if `rounded` is above `exact`, negative if below, and zero if equal or NaN.
template <class Real, class From> int rounding_error(Real rounded, From exact) {
  if constexpr (is_integer<From>) {
    // Rounding may have left the integer's range, whose ends plus one are powers of two.
    using limits = std::numeric_limits<From>;
    using working = working_t<Real>;
    constexpr From half_of_limit = limits::max() / 2 + 1;
    if (rounded >= static_cast<working>(half_of_limit) * 2) return 1;
    if (rounded < static_cast<working>(limits::min())) return -1;
  }
  const auto back = static_cast<From>(rounded);
  return (back > exact) - (back < exact);
}

template <class To, rounding_mode Mode, class From> To convert_scalar(From value) {
  if constexpr (__is_enum(From)) {
    return convert_scalar<To, Mode>(static_cast<std::underlying_type_t<From>>(value));
  } else if constexpr (__is_enum(To)) {
    return static_cast<To>(convert_scalar<std::underlying_type_t<To>, Mode>(value));
  } else if constexpr (is_real<From> && is_integer<To>) {
    return static_cast<To>(round_to_whole<Mode, working_t<From>>(value));
  } else if constexpr (is_real<To> && is_number<From> && Mode > rounding_mode::rte) {
    const auto nearest = static_cast<To>(value);
    const bool up = Mode == rounding_mode::rtp || (Mode == rounding_mode::rtz && top_bit(nearest));
    const int error = rounding_error(nearest, value);
    return (up ? error < 0 : error > 0) ? neighbour(nearest, up) : nearest;
  } else {
    return static_cast<To>(value);
  }
}

} // namespace detail
} // namespace sycl
