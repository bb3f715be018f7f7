#pragma once

#include <sycl/device.hpp>
#include <sycl/kernel_id.hpp>

namespace sycl {

enum class FALX_API bundle_state : int { input, object, executable };

namespace detail {
FALX_API bool runs_on(const kernel_id& kernel, const device& target);
} // namespace detail

FALX_RELEASED_OVERLOAD
bool is_compatible(const std::vector<kernel_id>& kernels, const device& target) {
  for (const kernel_id& kernel : kernels)
    if (!detail::runs_on(kernel, target)) return false;
  return true;
}

template <class KernelName> bool is_compatible(const device& target) {
  return detail::runs_on(get_kernel_id<KernelName>(), target);
}

/// Every kernel is an image of its own.
template <bundle_state State>
class device_image : public detail::handle<device_image<State>, falx::runtime::kernel_id_impl> {
public:
  using detail::handle<device_image, falx::runtime::kernel_id_impl>::handle;
  device_image() = delete;

  bool has_kernel(const kernel_id& id) const noexcept { return impl_of(id) == this->impl_; }
  bool has_kernel(const kernel_id& id, const device& target) const noexcept {
    return has_kernel(id) && detail::runs_on(id, target);
  }
};

} // namespace sycl

template <sycl::bundle_state State>
struct std::hash<sycl::device_image<State>> : sycl::detail::handle_hash<sycl::device_image<State>> {
};
