#include "runtime/platform/inventory.hpp"

#include <algorithm>

namespace sycl {

using namespace ::falx::runtime;

namespace {

std::vector<ref<device_impl>> impls_of(const std::vector<device>& devices) {
  std::vector<ref<device_impl>> impls;
  impls.reserve(devices.size());
  for (const device& each : devices) impls.push_back(impl_of(each));
  return impls;
}

/// The capabilities that all the devices have.
template <class Param> typename Param::return_type in_common(const std::vector<device>& devices) {
  auto common = devices.front().get_info<Param>();
  for (const device& each : devices) {
    const auto own = each.get_info<Param>();
    std::erase_if(common,
                  [&](auto capability) { return std::ranges::count(own, capability) == 0; });
  }
  return common;
}

} // namespace

context::context(const property_list& properties) : context(device(), properties) {}
context::context(async_handler handler, const property_list& properties)
    : context(device(), std::move(handler), properties) {}
context::context(const device& only, const property_list& properties)
    : context(only, async_handler{}, properties) {}
context::context(const device& only, async_handler handler, const property_list& properties)
    : context(std::vector{only}, std::move(handler), properties) {}
context::context(const platform& whole, const property_list& properties)
    : context(whole.get_devices(), properties) {}
context::context(const platform& whole, async_handler handler, const property_list& properties)
    : context(whole.get_devices(), std::move(handler), properties) {}
context::context(const std::vector<device>& devices, const property_list& properties)
    : context(devices, async_handler{}, properties) {}
context::context(const std::vector<device>& devices, async_handler handler,
                 const property_list& properties)
    : handle(from_impl, make_ref<context_impl>(impls_of(devices), std::move(handler), properties)) {
}

backend context::get_backend() const noexcept { return impl_->platform().backend(); }
platform context::get_platform() const { return {from_impl, &impl_->platform()}; }
std::vector<device> context::get_devices() const {
  return devices_of_type(impl_->devices(), info::device_type::all);
}
const property_list& context::properties() const noexcept { return impl_->properties(); }

template <> FALX_API platform context::get_info<info::context::platform>() const {
  return get_platform();
}
template <> FALX_API std::vector<device> context::get_info<info::context::devices>() const {
  return get_devices();
}

#define FALX_COMMON_INFO(name)                                                                     \
  template <>                                                                                      \
  FALX_API info::context::name::return_type context::get_info<info::context::name>() const {       \
    return in_common<info::device::name>(get_devices());                                           \
  }
FALX_COMMON_INFO(atomic_memory_order_capabilities)
FALX_COMMON_INFO(atomic_fence_order_capabilities)
FALX_COMMON_INFO(atomic_memory_scope_capabilities)
FALX_COMMON_INFO(atomic_fence_scope_capabilities)
#undef FALX_COMMON_INFO

} // namespace sycl
