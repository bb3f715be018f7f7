// printf under the name that DPC++ gives it in kernels.
#pragma once

#include <sycl/functional.hpp>

namespace sycl {
namespace detail {

/// What C's default promotions would make of an argument, had they known of half and id.
template <class T> auto promoted(T argument) noexcept {
  if constexpr (is_narrow_float<T>)
    return static_cast<float>(argument);
  else if constexpr (std::is_class_v<T> && std::is_convertible_v<T, std::size_t>)
    return static_cast<std::size_t>(argument);
  else
    return argument;
}

} // namespace detail

namespace ext::oneapi::experimental {

template <class... Arguments> int printf(const char* format, Arguments... arguments) noexcept {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wformat-security"
#pragma clang diagnostic ignored "-Wformat-nonliteral"
  return __builtin_printf(format, detail::promoted(arguments)...);
#pragma clang diagnostic pop
}

/// For a format in the opencl_constant address space.
template <class Char, class... Arguments, sycl::detail::only_if<sizeof(Char) == 1> = 0>
int printf(const Char* format, Arguments... arguments) noexcept {
  return experimental::printf(reinterpret_cast<const char*>(reinterpret_cast<std::size_t>(format)),
                              arguments...);
}

} // namespace ext::oneapi::experimental
} // namespace sycl
