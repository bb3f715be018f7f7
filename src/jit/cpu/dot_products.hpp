// The sum of the products of two words' bytes, which vectors take by pairs of 16-bit elements.
#pragma once

#include "jit/core/target.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::jit::cpu {

/// Makes a call of each such sum, if the plan has lanes.
void match_dot_products(kernel&);
/// Replaces the calls that have stayed scalar.
void expand_dot_products(kernel&);

bool is_dot_product(const llvm::Instruction&);
/// What the call gives for other words, or for vectors of them.
llvm::Value* dot_product(llvm::IRBuilderBase&, const llvm::CallInst&, llvm::Value* left,
                         llvm::Value* right);

} // namespace falx::jit::cpu
