#include "runtime/platform/inventory.hpp"

#include <algorithm>
#include <ostream>

namespace sycl {

using namespace ::falx::runtime;

std::ostream& operator<<(std::ostream& stream, backend which) {
  return stream << ::falx::selection::name_of(static_cast<::falx::selection::backend>(which));
}

template <> FALX_API std::string platform::get_info<info::platform::profile>() const {
  return impl_->text(UR_PLATFORM_INFO_PROFILE);
}
template <> FALX_API std::string platform::get_info<info::platform::version>() const {
  return impl_->text(UR_PLATFORM_INFO_VERSION);
}
template <> FALX_API std::string platform::get_info<info::platform::name>() const {
  return impl_->text(UR_PLATFORM_INFO_NAME);
}
template <> FALX_API std::string platform::get_info<info::platform::vendor>() const {
  return impl_->text(UR_PLATFORM_INFO_VENDOR_NAME);
}
template <>
FALX_API std::vector<std::string> platform::get_info<info::platform::extensions>() const {
  return words_of(impl_->text(UR_PLATFORM_INFO_EXTENSIONS), ' ');
}

platform::platform() : platform(device().get_platform()) {}

backend platform::get_backend() const noexcept { return impl_->backend(); }

std::vector<device> platform::get_devices(info::device_type type) const {
  return devices_of_type(inventory::get().devices_of(*impl_), type);
}

bool platform::has(aspect which) const {
  return std::ranges::all_of(get_devices(), [&](const device& each) { return each.has(which); });
}

bool platform::has_extension(const std::string& extension) const {
  return std::ranges::count(get_info<info::platform::extensions>(), extension) != 0;
}

context platform::khr_get_default_context() const {
  return {from_impl, inventory::get().default_context(*impl_)};
}
context platform::ext_oneapi_get_default_context() const { return khr_get_default_context(); }

std::vector<platform> platform::get_platforms() {
  std::vector<platform> platforms;
  for (const device& each : device::get_devices())
    if (std::ranges::count(platforms, each.get_platform()) == 0)
      platforms.push_back(each.get_platform());
  return platforms;
}

} // namespace sycl
