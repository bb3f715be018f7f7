// An atomic minimum or maximum is a loop of compare-and-swap, and soon changes nothing.
//
// Before:  %old = atomicrmw max ptr %p, i32 %v monotonic
// After:   %old = load atomic ptr %p
//          if (%old < %v) %old = atomicrmw max ptr %p, i32 %v monotonic
#include "jit/cpu/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// How the old value and the operand compare whenever the update may change something. Zeros of
/// either sign, and NaNs, take the long way.
std::optional<CmpInst::Predicate> test_for_change(const AtomicRMWInst& update) {
  switch (update.getOperation()) {
  case AtomicRMWInst::Min: return CmpInst::ICMP_SGT;
  case AtomicRMWInst::Max: return CmpInst::ICMP_SLT;
  case AtomicRMWInst::UMin: return CmpInst::ICMP_UGT;
  case AtomicRMWInst::UMax: return CmpInst::ICMP_ULT;
  case AtomicRMWInst::FMin: return CmpInst::FCMP_UGE;
  case AtomicRMWInst::FMax: return CmpInst::FCMP_ULE;
  default: return std::nullopt;
  }
}

} // namespace

void skip_idle_extremes(kernel& subject) {
  SmallVector<AtomicRMWInst*> updates;
  for (Instruction& step : instructions(*subject.body))
    if (auto* update = dyn_cast<AtomicRMWInst>(&step);
        update && update->getOrdering() == AtomicOrdering::Monotonic && !update->isVolatile() &&
        test_for_change(*update))
      updates.push_back(update);

  for (AtomicRMWInst* update : updates) {
    IRBuilder<> builder(update);
    LoadInst* seen = builder.CreateAlignedLoad(update->getType(), update->getPointerOperand(),
                                               update->getAlign());
    seen->setAtomic(AtomicOrdering::Monotonic, update->getSyncScopeID());
    Value* may_change = builder.CreateFreeze(
        builder.CreateCmp(*test_for_change(*update), seen, update->getValOperand()));
    Instruction* change = SplitBlockAndInsertIfThen(may_change, update->getIterator(), false);
    PHINode* old = PHINode::Create(update->getType(), 2, "", update->getIterator());
    update->replaceAllUsesWith(old);
    update->moveBefore(change->getIterator());
    old->addIncoming(seen, seen->getParent());
    old->addIncoming(update, update->getParent());
  }
}

} // namespace falx::jit::cpu
