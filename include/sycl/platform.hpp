#pragma once

#include <sycl/device.hpp>
#include <sycl/info/platform.hpp>

namespace falx::runtime {
class platform_impl;
} // namespace falx::runtime

namespace sycl {

class context;

class FALX_API platform : public detail::handle<platform, falx::runtime::platform_impl> {
public:
  using handle::handle;

  platform();
  template <class DeviceSelector, class = detail::if_selector<DeviceSelector>>
  explicit platform(const DeviceSelector& selector) : platform(device(selector).get_platform()) {}

  backend get_backend() const noexcept;
  std::vector<device> get_devices(info::device_type type = info::device_type::all) const;

  /// The library defines this for each descriptor in info::platform.
  template <class Param> typename Param::return_type get_info() const;
  template <class Param> typename Param::return_type get_backend_info() const {
    return get_info<Param>();
  }

  bool has(aspect which) const;
  bool has_extension(const std::string& extension) const;

  /// The context of all the platform's devices, which queues use unless they are given another.
  context khr_get_default_context() const;
  context ext_oneapi_get_default_context() const;

  static std::vector<platform> get_platforms();
};

} // namespace sycl

template <> struct std::hash<sycl::platform> : sycl::detail::handle_hash<sycl::platform> {};
