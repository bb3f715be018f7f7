#pragma once

#include "runtime/bundles/native_code.hpp"

#include <sycl/kernel.hpp>

#include <map>
#include <tuple>

namespace falx::runtime {

/// The specialization constants that have been set, by the addresses of their specialization_ids.
using constant_values = std::map<const void*, std::vector<std::byte>>;

/// A bundle holds no code in any state: the JIT compiles a kernel when it knows the launch. Each
/// kernel is one device image. Only interop adds code, as `natives`.
class bundle_impl : public shared_object {
public:
  /// Drops duplicates, and the kernels that none of the devices can run.
  bundle_impl(sycl::bundle_state state, ref<context_impl> context,
              const std::vector<sycl::device>& devices, std::vector<sycl::kernel_id> kernels,
              constant_values constants = {}, ref<native_programs> natives = nullptr);

  bool has_kernel(std::string_view id_name) const;
  /// Whether the device is one of the bundle's, or descends from one.
  bool serves(const device_impl& device) const;
  bool has_same_devices(const bundle_impl& other) const;
  /// A kernel's code for any launch, with the bundle's constants. It compiles if need be.
  general_kernel code_of(const sycl::kernel_id& kernel, device_impl& device) const;

  template <sycl::bundle_state State> using image_list = std::vector<sycl::device_image<State>>;

  const ref<context_impl> context;
  const std::vector<sycl::device> devices;
  const std::vector<sycl::kernel_id> kernels; ///< In the order of their id_names.
  constant_values constants;
  /// May be null.
  const ref<native_programs> natives;
  /// The kernels again, in the list of the bundle's state.
  std::tuple<image_list<sycl::bundle_state::input>, image_list<sycl::bundle_state::object>,
             image_list<sycl::bundle_state::executable>>
      images;
};

bool runs_on_any(const sycl::kernel_id& kernel, const std::vector<sycl::device>& devices);

} // namespace falx::runtime
