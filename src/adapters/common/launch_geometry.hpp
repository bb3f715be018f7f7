// From the sizes of a standard launch to a launch block.
#pragma once

#include "abi/launch.hpp"
#include "adapters/common/program.hpp"

namespace falx::adapter {

using extent = std::array<std::size_t, 3>;

/// `dimensions` values, or none if null, padded with `unused`.
extent extent_of(std::uint32_t dimensions, const std::size_t* values, std::size_t unused);

/// The kernel's required size, or else sizes that divide `global`, as near the best as they allow.
extent suggest_group_size(const kernel_facts& facts, const extent& global);

/// Throws unless the kernel can run in groups of `local`, or of the suggested size if that is null.
abi::launch_block make_launch_block(const kernel_facts& facts, std::uint32_t dimensions,
                                    const std::size_t* global, const std::size_t* local,
                                    std::size_t local_bytes);

} // namespace falx::adapter
