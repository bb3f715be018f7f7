// From a submitted kernel to what urFalxEnqueueKernel takes.
#pragma once

#include "abi/facts.hpp"
#include "abi/launch.hpp"
#include "runtime/kernels/registry.hpp"
#include "runtime/platform/context_impl.hpp"

#include <sycl/detail/kernel_entry.hpp>

#include <exception>
#include <span>

namespace falx::runtime {

/// A specialization constant that has been set.
struct specialization_value {
  const void* id; ///< The address of its specialization_id.
  std::span<const std::byte> bytes;
};

/// Plain data. It holds only for the closure bytes and the sizes that it was prepared from.
struct prepared_launch {
  /// Lasts as long as the context. Null if the launch is empty.
  ur_kernel_handle_t kernel = nullptr;
  /// Complete but for `scratch`.
  abi::launch_block block{};
  /// What block.scratch must point to, the zeroed header included; 0 if it needs none.
  std::size_t scratch_bytes = 0;

  /// There is no work-item, so nothing is to be enqueued.
  bool empty() const { return kernel == nullptr; }
  /// The kernel may print or fail: call drain_reports once it is known to have finished.
  bool reports() const { return block.report != nullptr; }
};

/// Checks a launch, picks its geometry and finds the code for it, compiling if need be. The
/// closure's local slots must be final. Its buffer slots' `data` must be final or null; the code is
/// faster if they are final. `local_bytes` is what the local accessors take, and `local_alignment`
/// the most that one needs. Constants that are not among `constants` have their defaults.
///
/// Any thread may call it. Once the code exists, it takes no lock and allocates nothing. It throws
/// errc::nd_range, memory_allocation (local memory), kernel_not_supported or build.
prepared_launch prepare_launch(context_impl& context, device_impl& device,
                               const sycl::detail::kernel_launch& launch, std::size_t local_bytes,
                               std::size_t local_alignment,
                               std::span<const specialization_value> constants = {});

/// Why the device cannot run the image, as in "it needs aspect::fp64"; empty if it can.
std::string obstacle_to(const image::contents& image, const device_impl& device);

struct general_kernel {
  ur_kernel_handle_t handle; ///< Lasts as long as the context.
  abi::kernel_traits traits;
};

/// The code that assumes nothing of its launches, compiled if need be. It throws
/// errc::kernel_not_supported or build.
general_kernel general_kernel_of(context_impl& context, device_impl& device,
                                 image::descriptor& image,
                                 std::span<const specialization_value> constants = {});

/// Prints what the context's kernels have written with printf. Returns an errc::kernel exception,
/// for the asynchronous handler, if one has failed an assertion or trapped since the last call.
/// Any thread may call it, also while kernels run. With nothing to report it costs a few loads.
std::optional<sycl::exception> drain_reports(context_impl& context);

} // namespace falx::runtime
