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

} // namespace falx::jit::cpu
