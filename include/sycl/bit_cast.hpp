#pragma once

#include <sycl/detail/index_array.hpp>

namespace sycl {

template <class To, class From,
          detail::only_if<sizeof(To) == sizeof(From) && __is_trivially_copyable(To) &&
                          __is_trivially_copyable(From)> = 0>
constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}

} // namespace sycl
