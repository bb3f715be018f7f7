#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace sycl {

/// Whether a copy of the bytes of a `T` is a copy of the object. Programs may specialise it.
/// Code that was written for DPC++ gives conditions in the second parameter.
template <class T, class = void> struct is_device_copyable : std::is_trivially_copyable<T> {};

template <class T> inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

namespace detail {
template <class... Parts>
using all_device_copyable = std::bool_constant<(is_device_copyable_v<Parts> && ...)>;
} // namespace detail

template <class T> struct is_device_copyable<const T> : is_device_copyable<T> {};
template <class T> struct is_device_copyable<volatile T> : is_device_copyable<T> {};
template <class T> struct is_device_copyable<const volatile T> : is_device_copyable<T> {};

// An array of const elements is itself const, so each qualifier needs a tie-break.
template <class T, std::size_t N> struct is_device_copyable<T[N]> : is_device_copyable<T> {};
template <class T, std::size_t N> struct is_device_copyable<const T[N]> : is_device_copyable<T> {};
template <class T, std::size_t N>
struct is_device_copyable<volatile T[N]> : is_device_copyable<T> {};
template <class T, std::size_t N>
struct is_device_copyable<const volatile T[N]> : is_device_copyable<T> {};

template <class T, std::size_t N>
struct is_device_copyable<std::array<T, N>>
    : std::bool_constant<N == 0 || is_device_copyable_v<T>> {};
template <class T> struct is_device_copyable<std::optional<T>> : detail::all_device_copyable<T> {};
template <class First, class Second>
struct is_device_copyable<std::pair<First, Second>> : detail::all_device_copyable<First, Second> {};
template <class... Types>
struct is_device_copyable<std::tuple<Types...>> : detail::all_device_copyable<Types...> {};
template <class... Types>
struct is_device_copyable<std::variant<Types...>> : detail::all_device_copyable<Types...> {};

} // namespace sycl
