// Cuts vectors into runs of elements, and puts such runs together.
#pragma once

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::jit::cpu {

inline llvm::Value* part_of(llvm::IRBuilderBase& builder, llvm::Value* all, unsigned first,
                            unsigned count) {
  return builder.CreateShuffleVector(all, llvm::createSequentialMask(first, count, 0));
}

/// Unlike concatenateVectors, it takes a single part too.
inline llvm::Value* joined(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> parts) {
  return parts.size() == 1 ? parts[0] : llvm::concatenateVectors(builder, parts);
}

/// For each element, that of the candidate which its place names, from the bit worth `unit` up.
/// Their number is a power of two.
inline llvm::Value* pick_by_bits(llvm::IRBuilderBase& builder,
                                 llvm::SmallVector<llvm::Value*> candidates, llvm::Value* places,
                                 unsigned unit) {
  for (unsigned bit = unit; candidates.size() > 1; bit *= 2) {
    llvm::Value* is_higher = builder.CreateIsNotNull(builder.CreateAnd(places, bit));
    for (std::size_t pair = 0; pair < candidates.size() / 2; ++pair)
      candidates[pair] =
          builder.CreateSelect(is_higher, candidates[2 * pair + 1], candidates[2 * pair]);
    candidates.truncate(candidates.size() / 2);
  }
  return candidates[0];
}

} // namespace falx::jit::cpu
