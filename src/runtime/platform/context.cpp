#include "runtime/platform/inventory.hpp"

#include <algorithm>

namespace sycl {

using namespace ::falx::runtime;

namespace {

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
context::context(const device& only, const property_list& properties)
    : context(make({&only, 1}, nullptr, properties)) {}
context::context(const platform& whole, const property_list& properties)
    : context(whole.get_devices(), properties) {}

context context::make(list_view<device> devices, const ref<error_sink>& on_error,
                      const property_list& properties) {
  std::vector<ref<device_impl>> impls;
  for (const device& each : devices) impls.push_back(impl_of(each));
  return {from_impl, make_ref<context_impl>(std::move(impls), on_error, properties)};
}

backend context::get_backend() const noexcept { return impl_->platform().backend(); }
platform context::get_platform() const { return {from_impl, &impl_->platform()}; }
owned_list<device> context::devices() const {
  return devices_of_type(impl_->devices(), info::device_type::all);
}
const property_list& context::properties() const noexcept { return impl_->properties(); }

template <> FALX_API platform context::answer<info::context::platform>() const {
  return get_platform();
}
template <> FALX_API owned_list<device> context::answer<info::context::devices>() const {
  return devices();
}

#define FALX_COMMON_INFO(name)                                                                     \
  template <>                                                                                      \
  FALX_API detail::answer_to<info::context::name> context::answer<info::context::name>() const {   \
    return in_common<info::device::name>(get_devices());                                           \
  }
FALX_COMMON_INFO(atomic_memory_order_capabilities)
FALX_COMMON_INFO(atomic_fence_order_capabilities)
FALX_COMMON_INFO(atomic_memory_scope_capabilities)
FALX_COMMON_INFO(atomic_fence_scope_capabilities)
#undef FALX_COMMON_INFO

} // namespace sycl
