// Takes the branches out of a small region, so that the copies can go through it together.
#pragma once

#include "jit/gpu/coarsen/copies.hpp"

namespace falx::jit::gpu::coarsen {

/// Whether the region is short, has no loop, and waits for memory.
bool is_worth_predicating(const region&, const llvm::LoopInfo&);

/// Moves the region's work to the end of its entry, and deletes its blocks.
void predicate(const region&);

} // namespace falx::jit::gpu::coarsen
