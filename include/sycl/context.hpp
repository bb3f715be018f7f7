#pragma once

#include <sycl/info/context.hpp>
#include <sycl/platform.hpp>
#include <sycl/property_list.hpp>

namespace sycl {

class FALX_API context : public detail::handle<context, falx::runtime::context_impl> {
public:
  using handle::handle;

  explicit context(const property_list& properties = {});
  explicit context(async_handler handler, const property_list& properties = {});
  explicit context(const device& only, const property_list& properties = {});
  explicit context(const device& only, async_handler handler, const property_list& properties = {});
  explicit context(const platform& whole, const property_list& properties = {});
  explicit context(const platform& whole, async_handler handler,
                   const property_list& properties = {});
  explicit context(const std::vector<device>& devices, const property_list& properties = {});
  explicit context(const std::vector<device>& devices, async_handler handler,
                   const property_list& properties = {});

  backend get_backend() const noexcept;
  platform get_platform() const;
  std::vector<device> get_devices() const;

  /// The library defines this for each descriptor in info::context.
  template <class Param> typename Param::return_type get_info() const;
  template <class Param> typename Param::return_type get_backend_info() const {
    return get_info<Param>();
  }

  template <class Property> bool has_property() const noexcept {
    return properties().has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return properties().get_property<Property>();
  }

private:
  const property_list& properties() const noexcept;
};

} // namespace sycl

template <> struct std::hash<sycl::context> : sycl::detail::handle_hash<sycl::context> {};
