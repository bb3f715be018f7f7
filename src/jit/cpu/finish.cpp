// Before:  masked.store(<16 x i32> %v, %p, <1, 1, 1, 1, 0, ...>)
//          atomicrmw add %q, 1 syncscope("singlethread")
//          store (select %m, %v, (load %r)), %r
//          uitofp <16 x i1> %m
// After:   store <4 x i32> (the start of %v), %p
//          store (load %q) + 1, %q
//          store volatile (select %m, %v, (load %r)), %r
//          select %m, 1.0, 0.0
#include "jit/cpu/passes.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// How many lanes are set, if they are the first and a power of two. Else 0.
unsigned prefix_length(const Value* mask) {
  const auto* constant = dyn_cast<Constant>(mask);
  if (!constant) return 0;
  unsigned length = 0;
  for (unsigned lane = 0; const Constant* bit = constant->getAggregateElement(lane); ++lane) {
    if (bit->isOneValue() && lane == length)
      ++length;
    else if (!bit->isNullValue())
      return 0;
  }
  return isPowerOf2_32(length) ? length : 0;
}

} // namespace

void lower_single_thread_atomics(kernel& subject) {
  for (Instruction& access : make_early_inc_range(instructions(*subject.body))) {
    if (getAtomicSyncScopeID(&access) != SyncScope::SingleThread) continue;
    if (auto* update = dyn_cast<AtomicRMWInst>(&access))
      lowerAtomicRMWInst(update);
    else if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&access))
      lowerAtomicCmpXchgInst(swap);
    else if (auto* load = dyn_cast<LoadInst>(&access))
      load->setAtomic(AtomicOrdering::NotAtomic);
    else if (auto* store = dyn_cast<StoreInst>(&access))
      store->setAtomic(AtomicOrdering::NotAtomic);
  }
}

void keep_blends_plain(kernel& subject) {
  if (subject.plan.lanes == 1) return;
  for (Function& function : subject.module)
    for (Instruction& step : instructions(function)) {
      auto* store = dyn_cast<StoreInst>(&step);
      if (!store || !store->getValueOperand()->getType()->isVectorTy()) continue;
      const Value* value = store->getValueOperand();
      if (isa<SelectInst>(isa<BitCastInst>(value) ? cast<User>(value)->getOperand(0) : value))
        store->setVolatile(true);
    }
}

void select_truth_values(kernel& subject) {
  for (Function& function : subject.module)
    for (Instruction& step : make_early_inc_range(instructions(function))) {
      Type* reals = step.getType();
      if (!isa<UIToFPInst>(step) || !reals->isVectorTy() ||
          !step.getOperand(0)->getType()->isIntOrIntVectorTy(1))
        continue;
      step.replaceAllUsesWith(IRBuilder<>(&step).CreateSelect(
          step.getOperand(0), ConstantFP::get(reals, 1), ConstantFP::get(reals, 0)));
      step.eraseFromParent();
    }
}

void narrow_masked_accesses(kernel& subject) {
  if (subject.plan.lanes == 1) return;
  using namespace PatternMatch;
  SmallVector<Instruction*> calls;
  for (Function& intrinsic : subject.module)
    for (User* site : intrinsic.users())
      if (isa<IntrinsicInst>(site)) calls.push_back(cast<Instruction>(site));
  for (Instruction& access : make_pointee_range(calls)) {
    Value* address = nullptr;
    Value* mask = nullptr;
    Value* stored = nullptr;
    if (!match(&access, m_MaskedLoad(m_Value(address), m_Value(mask), m_Poison())) &&
        !match(&access, m_MaskedStore(m_Value(stored), m_Value(address), m_Value(mask))))
      continue;
    const unsigned length = prefix_length(mask);
    if (length == 0) continue;

    IRBuilder<> builder(&access);
    if (stored) {
      builder.CreateAlignedStore(
          builder.CreateShuffleVector(stored, createSequentialMask(0, length, 0)), address,
          Align(1));
    } else {
      const auto* type = cast<FixedVectorType>(access.getType());
      Value* start = builder.CreateAlignedLoad(FixedVectorType::get(type->getElementType(), length),
                                               address, Align(1));
      access.replaceAllUsesWith(builder.CreateShuffleVector(
          start, createSequentialMask(0, length, type->getNumElements() - length)));
    }
    access.eraseFromParent();
  }
}

} // namespace falx::jit::cpu
