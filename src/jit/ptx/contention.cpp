// Atomic updates of one address take turns. These rewrites make fewer of them.
//
// A floating-point minimum or maximum, which LLVM makes a loop of compare-and-swap:
//
// Before:  atomicrmw fmax ptr %p, float %x
// After:   old = load %p; while (max(old, %x) != old && !compare_exchange(%p, old, max(old, %x)));
//
// And under plan::combines_atomics, an update of an integer whose old value is not used:
//
// Before:  atomicrmw add ptr %p, i32 %x
// After:   peers = the active lanes with this %p
//          if (this is the first of them) atomicrmw add ptr %p, i32 (the sum of their %x)
#include "jit/gpu/passes.hpp"
#include "jit/ptx/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace falx::jit::ptx {
namespace {

void swap_only_if_it_changes(llvm::AtomicRMWInst& change) {
  llvm::BasicBlock* before = change.getParent();
  llvm::BasicBlock* test = before->splitBasicBlock(&change, "compare");
  llvm::BasicBlock* swap = test->splitBasicBlock(&change, "swap");
  llvm::BasicBlock* done = swap->splitBasicBlock(&change, "swapped");
  llvm::IRBuilder<> code(before->getTerminator());
  llvm::Type* word = code.getIntNTy(change.getType()->getScalarSizeInBits());
  llvm::LoadInst* first = code.CreateLoad(word, change.getPointerOperand());
  first->setAtomic(change.getOrdering(), change.getSyncScopeID());

  code.SetInsertPoint(test->getTerminator());
  llvm::PHINode* seen = code.CreatePHI(word, 2);
  llvm::Value* old = code.CreateBitCast(seen, change.getType());
  llvm::Value* wanted = code.CreateBitCast(
      llvm::buildAtomicRMWValue(change.getOperation(), code, old, change.getValOperand()), word);
  llvm::ReplaceInstWithInst(test->getTerminator(),
                            llvm::BranchInst::Create(done, swap, code.CreateICmpEQ(wanted, seen)));

  code.SetInsertPoint(swap->getTerminator());
  llvm::Value* outcome =
      code.CreateAtomicCmpXchg(change.getPointerOperand(), seen, wanted, {}, change.getOrdering(),
                               change.getOrdering(), change.getSyncScopeID());
  seen->addIncoming(first, before);
  seen->addIncoming(code.CreateExtractValue(outcome, 0), swap);
  llvm::ReplaceInstWithInst(
      swap->getTerminator(),
      llvm::BranchInst::Create(done, test, code.CreateExtractValue(outcome, 1)));
  change.replaceAllUsesWith(old);
  change.eraseFromParent();
}

llvm::Intrinsic::ID reduction_of(llvm::AtomicRMWInst::BinOp operation) {
  using enum llvm::AtomicRMWInst::BinOp;
  switch (operation) {
  case And: return llvm::Intrinsic::nvvm_redux_sync_and;
  case Or: return llvm::Intrinsic::nvvm_redux_sync_or;
  case Xor: return llvm::Intrinsic::nvvm_redux_sync_xor;
  case Min: return llvm::Intrinsic::nvvm_redux_sync_min;
  case Max: return llvm::Intrinsic::nvvm_redux_sync_max;
  case UMin: return llvm::Intrinsic::nvvm_redux_sync_umin;
  case UMax: return llvm::Intrinsic::nvvm_redux_sync_umax;
  default: return llvm::Intrinsic::nvvm_redux_sync_add;
  }
}

void combine(llvm::AtomicRMWInst& change) {
  namespace id = llvm::Intrinsic;
  llvm::IRBuilder<> code(&change);
  llvm::Value* peers =
      code.CreateIntrinsic(id::nvvm_match_any_sync_i64,
                           {code.CreateIntrinsic(id::nvvm_activemask, {}),
                            code.CreatePtrToInt(change.getPointerOperand(), code.getInt64Ty())});
  llvm::Value* own = change.getValOperand();
  const id::ID reduction = reduction_of(change.getOperation());
  if (reduction == id::nvvm_redux_sync_add && llvm::isa<llvm::ConstantInt>(own))
    change.setOperand(
        1, code.CreateMul(
               own, code.CreateZExt(code.CreateUnaryIntrinsic(id::ctpop, peers), own->getType())));
  else
    change.setOperand(1, code.CreateIntrinsic(reduction, {own, peers}));
  llvm::Value* is_first = code.CreateIsNull(
      code.CreateAnd(peers, code.CreateIntrinsic(id::nvvm_read_ptx_sreg_lanemask_lt, {})));
  change.moveBefore(llvm::SplitBlockAndInsertIfThen(is_first, &change, false)->getIterator());
}

} // namespace

void relieve_atomics(kernel& subject) {
  subject.plan.combines_atomics &= subject.model.gpu->combines_atomics;
  std::vector<llvm::AtomicRMWInst*> changes;
  for (llvm::Instruction& step : llvm::instructions(*subject.body))
    if (auto* change = llvm::dyn_cast<llvm::AtomicRMWInst>(&step)) changes.push_back(change);
  for (llvm::AtomicRMWInst* change : changes) {
    const bool is_extreme = change->getOperation() == llvm::AtomicRMWInst::FMin ||
                            change->getOperation() == llvm::AtomicRMWInst::FMax;
    if (is_extreme && change->getOrdering() == llvm::AtomicOrdering::Monotonic)
      swap_only_if_it_changes(*change);
    else if (subject.plan.combines_atomics && gpu::can_combine(*change))
      combine(*change);
  }
}

} // namespace falx::jit::ptx
