// Which code a launch gets, and which is worth compiling.
#pragma once

#include "runtime/kernels/variant_table.hpp"

namespace falx::runtime {

struct launch_sample : launch_values {
  const linked_kernel& kernel;
};

/// The variant for the launch, which has code. It waits for a compile only if no code fits, and
/// throws errc::build if that fails.
variant& choose(variant_table& table, const abi::shape_facts& shape, const abi::hints& hints,
                const launch_sample& launch);

/// Whether a caller may take the time to run the JIT.
enum class effort { cache_only, compile };

/// The same for a launch that can do without: with cache_only, null if there is no such code yet.
variant* choose_own(variant_table& table, const abi::shape_facts& shape, const abi::hints& hints,
                    const launch_sample& launch, effort allowed);

/// The same for a launch that got `current` earlier, and comes again or is still to run.
variant& choose_again(variant_table& table, variant& current, const launch_sample& launch);

/// It assumes only what general_shape keeps of `shape`.
variant& general_variant(variant_table& table, const linked_kernel& kernel,
                         const abi::shape_facts& shape);

} // namespace falx::runtime
