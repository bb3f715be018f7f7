#include "runtime/platform/context_impl.hpp"

#include <algorithm>

namespace falx::runtime {

context_impl::context_impl(std::vector<ref<device_impl>> devices, ref<error_sink> handler,
                           sycl::property_list properties, ur::context handle)
    : handler_(std::move(handler)), properties_(std::move(properties)), handle_(std::move(handle)) {
  static std::atomic<std::uint64_t> contexts_made{0};
  serial_ = ++contexts_made;

  if (devices.empty()) fail(errc::invalid, "a context needs at least one device");
  std::vector<ur_device_handle_t> handles;
  for (const ref<device_impl>& device : devices) {
    if (&device->platform() != &devices.front()->platform())
      fail(errc::invalid, "the devices of a context must share a platform, but ",
           devices.front()->description(), " and ", device->description(), " do not");
    if (std::ranges::find(devices_, device) != devices_.end()) continue;
    devices_.push_back(device);
    handles.push_back(device->handle());
  }
  if (!handle_)
    FALX_UR(*devices_.front(), urContextCreate, handles.size(), handles.data(), nullptr,
            handle_.out());
}

context_impl::~context_impl() {
  std::for_each(attachments_.rbegin(), attachments_.rend(),
                [](auto& attached) { delete attached.exchange(nullptr); });
}

bool context_impl::contains(const device_impl& device) const {
  for (const device_impl* level = &device; level; level = level->parent())
    if (std::ranges::find(devices_, level, &ref<device_impl>::get) != devices_.end()) return true;
  return false;
}

} // namespace falx::runtime
