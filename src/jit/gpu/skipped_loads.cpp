// Before:  %x = phi [ (load %p), %wanted ], [ poison, %skipped ]
// After:   %x = phi [ (load %p), %wanted ], [ 0, %skipped ]
//
// Where a register is set on one path alone, ptxas 13.0 takes it to hold the loaded value on all,
// and uses it in place of a later, unconditional load.
#include "jit/gpu/passes.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::jit::gpu {
namespace {

bool may_skip_load(const llvm::Instruction& step) {
  if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&step))
    return intrinsic->getIntrinsicID() == llvm::Intrinsic::masked_load;
  return llvm::isa<llvm::PHINode>(step) &&
         llvm::any_of(step.operand_values(), llvm::IsaPred<llvm::LoadInst>);
}

} // namespace

void zero_skipped_loads(kernel& subject) {
  for (llvm::Instruction& step : llvm::instructions(*subject.body)) {
    if (!may_skip_load(step)) continue;
    for (llvm::Use& operand : step.operands())
      if (llvm::isa<llvm::UndefValue>(operand))
        operand = llvm::Constant::getNullValue(operand->getType());
  }
}

} // namespace falx::jit::gpu
