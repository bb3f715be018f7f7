// An nd_range whose work-groups the runtime chooses.
#pragma once

#include <sycl/detail/kernel_entry.hpp>
#include <sycl/range.hpp>

namespace sycl::ext::oneapi::experimental {

template <int Dimensions> range<Dimensions> auto_range() noexcept {
  return range<Dimensions>() + sycl::detail::automatic_size;
}

} // namespace sycl::ext::oneapi::experimental
