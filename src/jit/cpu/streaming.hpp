// Arrays that a large launch, or a loop, passes over. Prefetching them keeps more lines in flight
// than a core does by itself, and stores that bypass the caches save reading each line first.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace falx::jit::cpu {

/// Adds prefetches to the body of a kernel with at least `items` work-items, and marks the stores
/// to stream. The vectoriser keeps those whose lanes are neighbours.
void mark_streams(llvm::Function& body, std::uint64_t items);

/// Makes streamed stores visible to other threads before the entry returns.
void fence_streaming_stores(llvm::Function& entry);

} // namespace falx::jit::cpu
