// What the expanding passes share.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/NoFolder.h>

namespace falx::jit::spirv {

/// It folds nothing, since SPIR-V has no constant expressions.
using builder = llvm::IRBuilder<llvm::NoFolder>;

inline unsigned width_of(const llvm::Value* value) {
  return value->getType()->getScalarSizeInBits();
}

/// The call's value in simpler operations, or null if the call stays.
llvm::Value* expand_intrinsic(builder& code, llvm::IntrinsicInst& call);

/// Whether the instruction only informs the optimiser.
bool is_mere_hint(const llvm::Instruction& instruction);

/// The instructions that there are now.
std::vector<llvm::Instruction*> snapshot(llvm::Function& function);

} // namespace falx::jit::spirv
