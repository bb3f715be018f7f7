// Coarsening: one thread of a GPU runs several copies of a work-item, instruction by instruction.
// The copies' loads are in flight together, and what they have in common is done once. Each copy
// does the arithmetic that it would do alone, so no result changes.
#pragma once

#include "jit/core/target.hpp"

namespace falx::jit::coarsen {

enum class scheme {
  /// A range kernel's neighbouring work-items, whose accesses merge into wide ones.
  adjacent,
  /// A range kernel's work-items that lie a block apart, so that neighbouring threads still touch
  /// neighbouring memory.
  strided,
  /// The same work-item of neighbouring work-groups. Each group keeps its own local memory.
  groups,
  /// Work-items of one group, whole sub-groups apart. The block is smaller than the group.
  items,
};

struct plan {
  coarsen::scheme scheme;
  unsigned factor;
};

/// The width of a coarsened range kernel's block.
inline constexpr unsigned range_block_size = 256;

/// Coarsens the body if that is safe and promises a gain, or if FALX_COARSEN insists. If so,
/// facts.shape.local_size and the traits describe the block from now on; the built-ins of groups
/// mean the block's, in a range kernel too; and the body itself tests its bound on axis 0.
void apply(kernel&);

/// The bytes from one group's local memory to the next one's, in a block.
std::uint32_t local_stride(std::uint32_t bytes);

} // namespace falx::jit::coarsen
