// The kinds of scalar that vec, marray and the built-in functions tell apart.
#pragma once

#include <sycl/bit_cast.hpp>
#include <sycl/half.hpp>

#include <cstdint>

namespace sycl::detail {

template <class T>
inline constexpr bool is_real = __is_same(T, float) || __is_same(T, double) || __is_same(T, half);
template <class T>
inline constexpr bool is_integer = __is_integral(T) && !__is_same(T, bool) && sizeof(T) <= 8;
template <class T> inline constexpr bool is_number = is_real<T> || is_integer<T>;

template <class T, class... Others> inline constexpr bool all_same = (__is_same(T, Others) && ...);

template <class T, class... Others> using if_reals = only_if<is_real<T> && all_same<T, Others...>>;
template <class T, class... Others>
using if_integers = only_if<is_integer<T> && all_same<T, Others...>>;
template <class T, class... Others>
using if_numbers = only_if<is_number<T> && all_same<T, Others...>>;

template <std::size_t Bytes>
using signed_of_size = std::conditional_t<
    Bytes == 1, std::int8_t,
    std::conditional_t<Bytes == 2, std::int16_t,
                       std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;

/// The unsigned integer that holds the bits of a T.
template <class T> using bits_t = std::make_unsigned_t<signed_of_size<sizeof(T)>>;
template <class T> constexpr bits_t<T> bits_of(T value) noexcept {
  return bit_cast<bits_t<T>>(value);
}
template <class T> constexpr bool top_bit(T value) noexcept {
  return bits_of(value) >> (8 * sizeof(T) - 1);
}

/// The type in which functions of a T are worked out.
template <class T> using working_t = std::conditional_t<__is_same(T, half), float, T>;

/// The neighbour of a real number that is not NaN, above it or below it.
template <class T> constexpr T neighbour(T value, bool above) noexcept {
  if (value == 0)
    return above ? std::numeric_limits<T>::denorm_min() : -std::numeric_limits<T>::denorm_min();
  return bit_cast<T>(static_cast<bits_t<T>>(bits_of(value) + ((value > 0) == above ? 1 : -1)));
}

} // namespace sycl::detail
