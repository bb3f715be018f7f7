// From a submitted kernel to what urFalxEnqueueKernel takes.
#pragma once

#include "abi/launch.hpp"
#include "runtime/kernels/policy.hpp"

#include <sycl/detail/kernel_entry.hpp>

#include <span>

namespace falx::runtime {

/// It holds only for the closure bytes and the sizes that it was prepared from.
struct prepared_launch {
  /// Null if the launch is empty.
  const loaded_code* code = nullptr;
  /// Complete but for `scratch`.
  abi::launch_block block{};
  /// What block.scratch must point to, the zeroed header included; 0 if it needs none.
  std::size_t scratch_bytes = 0;

  // Where better code may turn up.
  const linked_kernel* kernel = nullptr;
  variant_table* table = nullptr;
  variant* chosen = nullptr;
  /// Empty where the table lasts as long as the context.
  table_hold hold{};

  /// There is no work-item, so nothing is to be enqueued.
  bool empty() const { return code == nullptr; }
  /// The kernel may print or fail: call drain_reports once it is known to have finished.
  bool reports() const { return block.report != nullptr; }
};

/// Checks a launch, picks its geometry and finds the code for it, compiling if need be. The
/// closure's local slots must be final. Its buffer slots' `data` must be final or null; the code is
/// faster if they are final. `local_bytes` is what the local accessors take, and `local_alignment`
/// the most that one needs. Constants that are not among `constants` have their defaults.
///
/// Any thread may call it. Once the code exists, it allocates nothing, and takes a lock only for
/// constants. It throws
/// errc::nd_range, memory_allocation (local memory), kernel_not_supported or build.
prepared_launch prepare_launch(context_impl& context, device_impl& device,
                               const sycl::detail::kernel_launch& launch, std::size_t local_bytes,
                               std::size_t local_alignment,
                               std::span<const specialization_value> constants = {});

/// The same for a fused kernel, with choose_own. It is empty if that gives nothing.
prepared_launch prepare_fused(context_impl& context, device_impl& device,
                              const linked_kernel& kernel,
                              const sycl::detail::kernel_launch& launch, std::size_t local_bytes,
                              std::size_t local_alignment, effort allowed);

/// Moves a prepared launch to the best code that is ready, and says whether that is other code. The
/// arguments are those that it was prepared from, and it has been run `runs` times since last
/// asked.
bool take_best_code(prepared_launch& prepared, const sycl::detail::kernel_launch& launch,
                    std::size_t local_bytes, std::size_t local_alignment, std::uint64_t runs);

struct general_kernel {
  ur_kernel_handle_t handle;
  abi::kernel_traits traits;
  table_hold hold;
};

/// The code that assumes nothing of its launches, compiled if need be. It throws
/// errc::kernel_not_supported or build.
general_kernel general_kernel_of(context_impl& context, device_impl& device,
                                 image::descriptor& image,
                                 std::span<const specialization_value> constants = {});

} // namespace falx::runtime
