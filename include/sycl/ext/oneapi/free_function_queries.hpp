// The running work-item, for functions that were not handed it. Only for kernels over an nd_range
// of the same dimensions, and with no offset.
#pragma once

#include <sycl/nd_item.hpp>

namespace sycl::ext::oneapi {

namespace this_work_item {

template <int Dimensions> nd_item<Dimensions> get_nd_item() noexcept {
  return detail::this_nd_item(id<Dimensions>());
}
template <int Dimensions> group<Dimensions> get_work_group() noexcept {
  return detail::this_group<Dimensions>();
}
inline sycl::sub_group get_sub_group() noexcept { return detail::this_sub_group(); }

} // namespace this_work_item

/// The earlier names.
namespace experimental {

template <int Dimensions> nd_item<Dimensions> this_nd_item() noexcept {
  return this_work_item::get_nd_item<Dimensions>();
}
template <int Dimensions> group<Dimensions> this_group() noexcept {
  return this_work_item::get_work_group<Dimensions>();
}
inline sycl::sub_group this_sub_group() noexcept { return this_work_item::get_sub_group(); }

} // namespace experimental

} // namespace sycl::ext::oneapi
