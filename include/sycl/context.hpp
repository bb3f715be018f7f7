#pragma once

#include <sycl/info/context.hpp>
#include <sycl/platform.hpp>
#include <sycl/property_list.hpp>

namespace sycl {

class FALX_API context : public detail::handle<context, falx::runtime::context_impl> {
public:
  using handle::handle;

  explicit context(const property_list& properties = {});
  explicit context(const device& only, const property_list& properties = {});
  explicit context(const platform& whole, const property_list& properties = {});

  FALX_RELEASED_OVERLOAD
  explicit context(async_handler handler, const property_list& properties = {})
      : context(device(), handler, properties) {}
  FALX_RELEASED_OVERLOAD
  explicit context(const device& only, async_handler handler, const property_list& properties = {})
      : context(make({&only, 1}, detail::sink_of(handler), properties)) {}
  FALX_RELEASED_OVERLOAD
  explicit context(const platform& whole, async_handler handler,
                   const property_list& properties = {})
      : context(whole.get_devices(), handler, properties) {}
  FALX_RELEASED_OVERLOAD
  explicit context(const std::vector<device>& devices, const property_list& properties = {})
      : context(make(devices, nullptr, properties)) {}
  FALX_RELEASED_OVERLOAD
  explicit context(const std::vector<device>& devices, async_handler handler,
                   const property_list& properties = {})
      : context(make(devices, detail::sink_of(handler), properties)) {}

  backend get_backend() const noexcept;
  platform get_platform() const;
  FALX_RELEASED std::vector<device> get_devices() const { return devices(); }

  template <class Param> FALX_RELEASED typename Param::return_type get_info() const {
    return answer<Param>();
  }
  template <class Param> FALX_USES_STD typename Param::return_type get_backend_info() const {
    return get_info<Param>();
  }

  template <class Property> bool has_property() const noexcept {
    return properties().has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return properties().get_property<Property>();
  }

private:
  static context make(detail::list_view<device> devices,
                      const detail::ref<detail::error_sink>& on_error,
                      const property_list& properties);
  detail::owned_list<device> devices() const;
  /// The library defines this for each descriptor in info::context.
  template <class Param> detail::answer_to<Param> answer() const;
  const property_list& properties() const noexcept;
};

} // namespace sycl

template <> struct std::hash<sycl::context> : sycl::detail::handle_hash<sycl::context> {};
