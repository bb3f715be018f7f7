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
  FALX_RELEASED std::vector<device>
  get_devices(info::device_type type = info::device_type::all) const {
    return devices(type);
  }

  template <class Param> FALX_RELEASED typename Param::return_type get_info() const {
    return answer<Param>();
  }
  template <class Param> FALX_USES_STD typename Param::return_type get_backend_info() const {
    return get_info<Param>();
  }

  bool has(aspect which) const;
  FALX_RELEASED bool has_extension(const std::string& extension) const {
    return lists_extension(extension);
  }

  /// The context of all the platform's devices, which queues use unless they are given another.
  context khr_get_default_context() const;
  context ext_oneapi_get_default_context() const;

  FALX_RELEASED static std::vector<platform> get_platforms() { return platforms(); }

private:
  static detail::owned_list<platform> platforms();
  detail::owned_list<device> devices(info::device_type type) const;
  /// The library defines this for each descriptor in info::platform.
  template <class Param> detail::answer_to<Param> answer() const;
  bool lists_extension(detail::list_view<char> name) const;
};

} // namespace sycl

template <> struct std::hash<sycl::platform> : sycl::detail::handle_hash<sycl::platform> {};
