// A struct that is passed by value is copied. If it is then indexed at run time, the copy cannot
// dissolve into registers, and every work-item fills its own.
//
// Before:  %copy = alloca [100 x float]
//          call @llvm.memcpy(%copy, %closure + 16, 400)
//          load float, ptr (%copy + %i)
// After:   load float, ptr (%closure + 16 + %i)
#include "jit/core/passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::jit {
namespace {

struct variable_uses {
  llvm::MemTransferInst* filling = nullptr;
  std::vector<llvm::Instruction*> reads;
  std::vector<llvm::Instruction*> markers;
};

/// Nothing unless one copy fills the variable, and all else only reads it.
std::optional<variable_uses> uses_if_filled_once(llvm::AllocaInst& variable) {
  variable_uses found;
  llvm::SmallSetVector<llvm::Value*, 16> pointers;
  pointers.insert(&variable);
  for (std::size_t next = 0; next < pointers.size(); ++next)
    for (const llvm::Use& use : pointers[next]->uses()) {
      auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(user);
      if (user->isVolatile() || user->isAtomic()) return std::nullopt;
      if (llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(user))
        pointers.insert(user);
      else if (llvm::isa<llvm::LoadInst>(user) || (copy && use.getOperandNo() == 1))
        found.reads.push_back(user);
      else if (user->isLifetimeStartOrEnd())
        found.markers.push_back(user);
      else if (copy && !found.filling && use == &variable)
        found.filling = copy;
      else if (!llvm::isa<llvm::ICmpInst>(user) || !pointers.contains(user->getOperand(0)) ||
               llvm::getUnderlyingObject(user->getOperand(1)) != &variable)
        return std::nullopt;
    }
  if (!found.filling || !llvm::isa<llvm::ConstantInt>(found.filling->getLength()))
    return std::nullopt;
  const auto size = variable.getAllocationSize(variable.getDataLayout());
  if (!size || llvm::cast<llvm::ConstantInt>(found.filling->getLength())->getZExtValue() != *size)
    return std::nullopt;
  return found;
}

bool read_original(llvm::AllocaInst& variable) {
  const std::optional<variable_uses> uses = uses_if_filled_once(variable);
  if (!uses) return false;
  llvm::Function& body = *variable.getFunction();
  std::int64_t offset = 0;
  if (llvm::GetPointerBaseWithConstantOffset(uses->filling->getSource(), offset,
                                             body.getDataLayout()) != body.getArg(1))
    return false;

  const llvm::Align known = llvm::commonAlignment(body.getParamAlign(1).valueOrOne(), offset);
  for (llvm::Instruction* read : uses->reads) {
    read->setAAMetadata(llvm::AAMDNodes());
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(read))
      load->setAlignment(std::min(load->getAlign(), known));
    else if (auto* copy = llvm::cast<llvm::MemTransferInst>(read))
      copy->setSourceAlignment(std::min(copy->getSourceAlign().valueOrOne(), known));
  }
  for (llvm::Instruction* marker : uses->markers) marker->eraseFromParent();
  uses->filling->eraseFromParent();
  llvm::IRBuilder<> code(&body.front(), body.front().getFirstNonPHIOrDbgOrAlloca());
  variable.replaceAllUsesWith(code.CreateInBoundsPtrAdd(body.getArg(1), code.getInt64(offset)));
  variable.eraseFromParent();
  return true;
}

} // namespace

void forward_closure_copies(kernel& subject) {
  // A copy of a copy becomes one of the closure.
  for (bool changed = true; changed;) {
    changed = false;
    for (llvm::Instruction& step : llvm::make_early_inc_range(subject.body->front()))
      if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&step);
          variable && read_original(*variable)) {
        changed = true;
        break;
      }
  }
}

} // namespace falx::jit
