#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/boundary.hpp>
#include <sycl/detail/selector_traits.hpp>
#include <sycl/ext/oneapi/experimental/architecture.hpp>
#include <sycl/info/device.hpp>

namespace falx::runtime {
class device_impl;
} // namespace falx::runtime

namespace sycl {

namespace ext::oneapi {
enum class peer_access { access_supported, atomics_supported };
} // namespace ext::oneapi

class FALX_API device : public detail::handle<device, falx::runtime::device_impl> {
public:
  using handle::handle;

  device();
  template <class DeviceSelector, class = detail::if_selector<DeviceSelector>>
  explicit device(const DeviceSelector& selector)
      : device(select(detail::selector_ref(__builtin_addressof(selector)),
                      detail::function_of(selector))) {}

  backend get_backend() const noexcept;
  /// SYCL 1.2.1 had a host device.
  bool is_host() const noexcept { return false; }
  bool is_cpu() const;
  bool is_gpu() const;
  bool is_accelerator() const;
  platform get_platform() const;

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

  template <class = void>
  bool ext_oneapi_architecture_is(ext::oneapi::experimental::architecture which) const {
    return get_info<ext::oneapi::experimental::info::device::architecture>() == which;
  }
  template <class = void>
  bool ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category which) const {
    return detail::category_of(get_info<ext::oneapi::experimental::info::device::architecture>()) ==
           which;
  }

  bool ext_oneapi_can_access_peer(
      const device& peer,
      ext::oneapi::peer_access what = ext::oneapi::peer_access::access_supported) const;
  /// Lets this device's kernels use the peer's device allocations.
  void ext_oneapi_enable_peer_access(const device& peer) const;
  void ext_oneapi_disable_peer_access(const device& peer) const;

  template <info::partition_property Property,
            class = std::enable_if_t<Property == info::partition_property::partition_equally>>
  std::vector<device> create_sub_devices(std::size_t count) const {
    return split_equally(count);
  }
  template <info::partition_property Property,
            class = std::enable_if_t<Property == info::partition_property::partition_by_counts>>
  std::vector<device> create_sub_devices(const std::vector<std::size_t>& counts) const {
    return split_by_counts(counts);
  }
  template <
      info::partition_property Property,
      class = std::enable_if_t<Property == info::partition_property::partition_by_affinity_domain>>
  std::vector<device> create_sub_devices(info::partition_affinity_domain domain) const {
    return split_by_domain(domain);
  }

  FALX_RELEASED static std::vector<device>
  get_devices(info::device_type type = info::device_type::all) {
    return devices(type);
  }

private:
  /// `function` is the selector, if that is a plain function.
  static device select(detail::selector_ref selector, detail::selector_function* function);
  static detail::owned_list<device> devices(info::device_type type);

  /// The library defines this for each descriptor in info::device.
  template <class Param> detail::answer_to<Param> answer() const;
  bool lists_extension(detail::list_view<char> name) const;

  detail::owned_list<device> split_equally(std::size_t count) const;
  detail::owned_list<device> split_by_counts(detail::list_view<std::size_t> counts) const;
  detail::owned_list<device> split_by_domain(info::partition_affinity_domain domain) const;
};

} // namespace sycl

template <> struct std::hash<sycl::device> : sycl::detail::handle_hash<sycl::device> {};
