#pragma once

#include <sycl/detail/index_array.hpp>

namespace sycl {
// Out of reach of argument-dependent lookup, where it would clash with a library's own bit_cast.
namespace detail::unassociated {

template <class To, class From,
          detail::only_if<sizeof(To) == sizeof(From) && __is_trivially_copyable(To) &&
                          __is_trivially_copyable(From)> = 0>
constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}

} // namespace detail::unassociated

using namespace detail::unassociated;

} // namespace sycl
