// Programs and kernels that a back end's own compiler made, and that a program has handed over.
#pragma once

#include "runtime/bundles/kernel_id_impl.hpp"

#include <sycl/device_image.hpp>

#include <algorithm>

namespace falx::runtime {

/// It has no image.
class native_kernel final : public kernel_id_impl {
public:
  native_kernel(context_impl& owner, std::vector<sycl::device> targets, ur::kernel code,
                const std::string& name)
      : kernel_id_impl(concat(name, '@', reinterpret_cast<std::uintptr_t>(code.get())), name),
        context(&owner), devices(std::move(targets)), handle(std::move(code)) {}

  /// Null for a SYCL kernel.
  static native_kernel* of(const sycl::kernel_id& id) {
    return dynamic_cast<native_kernel*>(impl_of(id).get());
  }

  bool is_compatible(const device_impl& device) const override {
    return std::ranges::any_of(
        devices, [&](const sycl::device& each) { return impl_of(each).get() == &device; });
  }

  const ref<context_impl> context;
  const std::vector<sycl::device> devices;
  const ur::kernel handle;
  std::uint32_t parameters = 0;
  std::string attributes;
  /// The handle keeps its arguments until it is enqueued.
  std::mutex launching;
};

/// The programs of one bundle. They never change.
class native_programs : public shared_object {
public:
  virtual ref<native_programs> joined_with(const native_programs& others) const = 0;
  /// Compiles, or links into one, whatever is not yet in that state. Throws errc::build.
  virtual ref<native_programs> advanced_to(sycl::bundle_state state,
                                           const std::vector<sycl::device>& devices) const = 0;
  /// Those that the last step has made.
  virtual std::vector<sycl::kernel_id> new_kernels() const = 0;
};

} // namespace falx::runtime
