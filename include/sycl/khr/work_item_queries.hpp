// sycl_khr_work_item_queries
#pragma once

#include <sycl/nd_item.hpp>

namespace sycl::khr {

template <int Dimensions> nd_item<Dimensions> this_nd_item() noexcept {
  return detail::this_nd_item(id<Dimensions>());
}
template <int Dimensions> group<Dimensions> this_group() noexcept {
  return detail::this_group<Dimensions>();
}
inline sycl::sub_group this_sub_group() noexcept { return detail::this_sub_group(); }

} // namespace sycl::khr
