// Memory that needs more alignment than a target gives is made longer, and aligned by the code.
#pragma once

#include <cstdint>

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace falx::jit {

/// The bytes that aligning may skip. Throws falx::error, naming `what`, beyond
/// abi::greatest_alignment.
std::uint64_t padding_for(std::uint64_t alignment, const char* what);

/// The first address from `start` on that has the alignment. `start` has abi::max_alignment.
llvm::Value* align_up(llvm::IRBuilderBase&, llvm::Value* start, std::uint64_t alignment);

} // namespace falx::jit
