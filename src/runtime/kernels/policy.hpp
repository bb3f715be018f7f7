// Which code a launch gets, and which is worth compiling.
#pragma once

#include "runtime/kernels/variant_table.hpp"

namespace falx::runtime {

/// What the policy is told of a launch.
struct launch_sample {
  const linked_kernel& kernel;
  const std::byte* closure;
  /// The work that it brings.
  std::uint64_t items;
};

/// The best code that is ready. It waits for a compile only if there is none, and throws
/// errc::build if that fails.
const variant& choose(variant_table& table, const abi::shape_facts& shape, const abi::hints& hints,
                      const launch_sample& launch);

/// The same for a launch that got `current` earlier, and comes again or is still to run.
const variant& choose_again(variant_table& table, const variant& current,
                            const launch_sample& launch);

/// Code that assumes only what general_shape keeps of `shape`.
const variant& general_variant(variant_table& table, const linked_kernel& kernel,
                               const abi::shape_facts& shape);

} // namespace falx::runtime
