// sycl_ext_oneapi_kernel_properties: a kernel's attributes, given at its launch or by its member
// get(properties_tag).
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/ext/oneapi/experimental/properties.hpp>

#include <cstddef>
#include <cstdint>

namespace sycl::ext::oneapi::experimental {

struct properties_tag {};

#define FALX_KERNEL_PROPERTY(name, Value)                                                          \
  struct name##_key {                                                                              \
    template <Value... Values>                                                                     \
    using value_t = property_value<name##_key, std::integral_constant<Value, Values>...>;          \
  };                                                                                               \
  template <Value... Values> inline constexpr name##_key::value_t<Values...> name;
FALX_KERNEL_PROPERTY(work_group_size, std::size_t)
FALX_KERNEL_PROPERTY(work_group_size_hint, std::size_t)
FALX_KERNEL_PROPERTY(max_work_group_size, std::size_t)
FALX_KERNEL_PROPERTY(max_linear_work_group_size, std::size_t)
FALX_KERNEL_PROPERTY(sub_group_size, std::uint32_t)
FALX_KERNEL_PROPERTY(device_has, aspect)
#undef FALX_KERNEL_PROPERTY

struct use_root_sync_key {
  using value_t = property_value<use_root_sync_key>;
};
inline constexpr use_root_sync_key::value_t use_root_sync;

} // namespace sycl::ext::oneapi::experimental
