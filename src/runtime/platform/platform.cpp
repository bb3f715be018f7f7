#include "runtime/platform/inventory.hpp"

#include <algorithm>

namespace sycl {

using namespace ::falx::runtime;

const char* detail::backend_name(backend which) noexcept {
  return ::falx::selection::name_of(static_cast<::falx::selection::backend>(which)).data();
}

template <> FALX_API detail::text platform::answer<info::platform::profile>() const {
  return impl_->text(UR_PLATFORM_INFO_PROFILE);
}
template <> FALX_API detail::text platform::answer<info::platform::version>() const {
  return impl_->text(UR_PLATFORM_INFO_VERSION);
}
template <> FALX_API detail::text platform::answer<info::platform::name>() const {
  return impl_->text(UR_PLATFORM_INFO_NAME);
}
template <> FALX_API detail::text platform::answer<info::platform::vendor>() const {
  return impl_->text(UR_PLATFORM_INFO_VENDOR_NAME);
}
template <> FALX_API owned_list<detail::text> platform::answer<info::platform::extensions>() const {
  return words_of(impl_->text(UR_PLATFORM_INFO_EXTENSIONS), ' ');
}

platform::platform() : platform(device().get_platform()) {}

backend platform::get_backend() const noexcept { return impl_->backend(); }

owned_list<device> platform::devices(info::device_type type) const {
  return devices_of_type(inventory::get().devices_of(*impl_), type);
}

bool platform::has(aspect which) const {
  return std::ranges::all_of(get_devices(), [&](const device& each) { return each.has(which); });
}

bool platform::lists_extension(list_view<char> name) const {
  const std::string extension = name;
  return std::ranges::count(get_info<info::platform::extensions>(), extension) != 0;
}

context platform::khr_get_default_context() const {
  return {from_impl, inventory::get().default_context(*impl_)};
}
context platform::ext_oneapi_get_default_context() const { return khr_get_default_context(); }

owned_list<platform> platform::platforms() {
  std::vector<platform> platforms;
  for (const device& each : device::get_devices())
    if (std::ranges::count(platforms, each.get_platform()) == 0)
      platforms.push_back(each.get_platform());
  return platforms;
}

} // namespace sycl
