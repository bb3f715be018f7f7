#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Metadata.h>

namespace falx::jit {

/// The !llvm.loop of a loop that is to be unrolled `count` times, no more and no less.
inline llvm::MDNode* unroll_hint(llvm::LLVMContext& context, unsigned count) {
  llvm::Metadata* const request[] = {llvm::MDString::get(context, "llvm.loop.unroll.count"),
                                     llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(
                                         llvm::Type::getInt32Ty(context), count))};
  llvm::MDNode* hint =
      llvm::MDNode::getDistinct(context, {nullptr, llvm::MDNode::get(context, request)});
  hint->replaceOperandWith(0, hint);
  return hint;
}

} // namespace falx::jit
