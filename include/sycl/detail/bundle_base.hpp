// What kernel bundles do in every state.
#pragma once

#include <sycl/context.hpp>
#include <sycl/device_image.hpp>
#include <sycl/kernel_handler.hpp>

namespace falx::runtime {
class bundle_impl;
} // namespace falx::runtime

namespace sycl::detail {

class FALX_API bundle_base {
public:
  bundle_base(from_impl_t, ref<falx::runtime::bundle_impl> impl) noexcept
      : impl_(static_cast<ref<falx::runtime::bundle_impl>&&>(impl)) {}

  bool empty() const noexcept;
  backend get_backend() const noexcept;
  context get_context() const noexcept;
  FALX_RELEASED std::vector<device> get_devices() const noexcept { return devices(); }
  FALX_RELEASED std::vector<kernel_id> get_kernel_ids() const { return kernels(); }

  bool has_kernel(const kernel_id& id) const noexcept;
  bool has_kernel(const kernel_id& id, const device& target) const noexcept;
  template <class KernelName> bool has_kernel() const noexcept {
    return has_kernel(get_kernel_id<KernelName>());
  }
  template <class KernelName> bool has_kernel(const device& target) const noexcept {
    return has_kernel(get_kernel_id<KernelName>(), target);
  }

  bool contains_specialization_constants() const noexcept;
  bool native_specialization_constant() const noexcept {
    return contains_specialization_constants();
  }
  template <auto& Id> bool has_specialization_constant() const noexcept {
    return reads_constant(&Id);
  }
  template <auto& Id> specialization_type<Id> get_specialization_constant() const {
    return specialization_at<Id>(constant(&Id));
  }

  friend const ref<falx::runtime::bundle_impl>& impl_of(const bundle_base& bundle) noexcept {
    return bundle.impl_;
  }

protected:
  /// Bundles are equal if their contexts, devices, kernels and constants are.
  bool equals(const bundle_base& other) const noexcept;
  std::size_t hash() const noexcept;
  void set_constant(const void* id, const void* value, std::size_t size);

private:
  list_view<device> devices() const noexcept;
  list_view<kernel_id> kernels() const noexcept;
  bool reads_constant(const void* id) const noexcept;
  const void* constant(const void* id) const;

  ref<falx::runtime::bundle_impl> impl_;
};

} // namespace sycl::detail
