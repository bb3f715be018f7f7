// Checking a launch's sizes, and laying its work-items out for a device.
#pragma once

#include "runtime/kernels/variant.hpp"

#include <sycl/detail/kernel_entry.hpp>

namespace falx::runtime {

class geometry {
public:
  /// Throws errc::nd_range or memory_allocation if the device can run no such launch.
  geometry(const device_impl& device, const image::contents& image,
           const sycl::detail::kernel_launch& launch, std::size_t local_bytes,
           std::size_t local_alignment);

  /// Of a looped kernel, the amount of work.
  std::uint64_t items() const { return items_; }
  abi::shape_facts facts() const;
  abi::hints hints() const;

  /// Throws as the constructor does, if this code can run no such launch.
  abi::launch_block block_for(const loaded_code& code) const;

private:
  template <class... Parts> [[noreturn]] void refuse(errc code, const Parts&... parts) const;
  void check_groups() const;
  void check_local_bytes(std::size_t bytes) const;
  bool needs_folding() const;
  /// `full` is how many threads fill the device.
  std::uint8_t max_coarsening(std::uint64_t full) const;
  void cover_range(abi::launch_block& block, const loaded_code& code) const;
  void place_grid(abi::launch_block& block, const loaded_code& code) const;

  const device_impl& device_;
  const device_limits& limits_;
  const jit::device_model& model_;
  const image::contents& image_;
  const sycl::detail::kernel_launch& launch_;
  /// As in shape_facts.
  std::size_t local_alignment_;
  /// With the room that aligning takes.
  std::size_t local_bytes_;
  bool splits_ranges_;
  std::uint64_t items_ = 1;
};

/// For a launch that leaves its work-groups to the runtime.
void choose_local_size(const device_impl& device, const image::contents& image,
                       sycl::detail::kernel_launch& launch);

/// How many work-groups the device is sure to run at the same time.
std::size_t most_cooperative_groups(const device_impl& device);

} // namespace falx::runtime
