// Coarsening: one thread of a GPU runs several copies of a work-item, instruction by instruction.
// The copies' loads are in flight together, and what they have in common is done once. Each copy
// does the arithmetic that it would do alone, so no result changes.
#pragma once

#include "jit/core/target.hpp"

namespace falx::jit::gpu::coarsen {

/// The coarsening that the request demands, or else the one that the cost model expects most of.
plan guess(kernel&);

/// Coarsens the body as far towards the kernel's plan as is safe, and makes the plan say how far.
/// If at all, facts.shape.local_size and the traits describe the block from now on; the built-ins
/// of groups mean the block's, in a range kernel too; and the body itself tests its bound on the
/// coarsened axis.
void apply(kernel&);

/// The greatest factor up to `most` for which the kernel's facts and code allow the scheme, or 1.
/// A draft may still find that the copies cannot be interleaved.
unsigned possible_factor(const kernel&, coarsening scheme, unsigned most);

/// What `apply` does for coarsening::packed, which copies nothing.
void pack_groups(kernel&, unsigned factor);

/// The bytes from one group's local memory to the next one's, in a block.
std::uint32_t local_stride(std::uint32_t bytes);

/// Of one work-group. The first is 0 unless it is a fact.
unsigned group_size(const kernel&);
unsigned local_bytes(const kernel&);

} // namespace falx::jit::gpu::coarsen
