// Stores that bypass the caches, which saves reading each line before it is overwritten.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace falx::jit::cpu {

/// Marks the stores of a kernel's body that fill an array too large for any cache, if it has at
/// least `items` work-items. The vectoriser streams those that cover whole cache lines.
void mark_streaming_stores(llvm::Function& body, std::uint64_t items);

/// Makes streamed stores visible to other threads before the entry returns.
void fence_streaming_stores(llvm::Function& entry);

} // namespace falx::jit::cpu
