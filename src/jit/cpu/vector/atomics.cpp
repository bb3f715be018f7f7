// Before:  atomicrmw add ptr %count, i32 %v               ; %count is uniform
// After:   atomicrmw add ptr %count, i32 (reduce.add %v)
//
// Each result is one that the lanes would get if they took their turns in order, with no other
// thread in between.
#include "jit/cpu/vector/widener.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

Intrinsic::ID reduction_for(AtomicRMWInst::BinOp operation) {
  switch (operation) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub: return Intrinsic::vector_reduce_add;
  case AtomicRMWInst::And: return Intrinsic::vector_reduce_and;
  case AtomicRMWInst::Or: return Intrinsic::vector_reduce_or;
  case AtomicRMWInst::Xor: return Intrinsic::vector_reduce_xor;
  case AtomicRMWInst::Min: return Intrinsic::vector_reduce_smin;
  case AtomicRMWInst::Max: return Intrinsic::vector_reduce_smax;
  case AtomicRMWInst::UMin: return Intrinsic::vector_reduce_umin;
  case AtomicRMWInst::UMax: return Intrinsic::vector_reduce_umax;
  case AtomicRMWInst::FAdd: return Intrinsic::vector_reduce_fadd;
  default: return Intrinsic::not_intrinsic;
  }
}

/// Each lane gets the sum of those before it.
Value* sums_before(IRBuilderBase& builder, Value* terms, unsigned lanes) {
  Value* zero = Constant::getNullValue(terms->getType());
  Value* sums = terms;
  for (unsigned distance = 1; distance < lanes; distance *= 2)
    sums = builder.CreateAdd(
        sums,
        builder.CreateShuffleVector(zero, sums, createSequentialMask(lanes - distance, lanes, 0)));
  return builder.CreateSub(sums, terms);
}

/// Summing the terms first would round differently from any order of single additions.
void add_floats_in_turn(IRBuilderBase& builder, const AtomicRMWInst& update, Value* address,
                        Value* terms) {
  Type* word = builder.getIntNTy(update.getType()->getPrimitiveSizeInBits());
  LoadInst* first = builder.CreateAlignedLoad(word, address, update.getAlign());
  first->setAtomic(AtomicOrdering::Monotonic, update.getSyncScopeID());
  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* attempt = BasicBlock::Create(builder.getContext(), "attempt", before->getParent());
  BasicBlock* added = BasicBlock::Create(builder.getContext(), "added", before->getParent());
  builder.CreateBr(attempt);
  builder.SetInsertPoint(attempt);
  PHINode* seen = builder.CreatePHI(word, 2);
  Value* sum = builder.CreateFAddReduce(builder.CreateBitCast(seen, update.getType()), terms);
  Value* swap = builder.CreateAtomicCmpXchg(address, seen, builder.CreateBitCast(sum, word),
                                            update.getAlign(), update.getOrdering(),
                                            AtomicOrdering::Monotonic, update.getSyncScopeID());
  seen->addIncoming(first, before);
  seen->addIncoming(builder.CreateExtractValue(swap, 0), attempt);
  builder.CreateCondBr(builder.CreateExtractValue(swap, 1), added, attempt);
  builder.SetInsertPoint(added);
}

} // namespace

Value* widener::widen_atomic(AtomicRMWInst& update) {
  const Intrinsic::ID reduction = reduction_for(update.getOperation());
  const spmd::shape shape = shapes_.of(update.getPointerOperand());
  if (shape.is_varying() || shape.stride != 0 || reduction == Intrinsic::not_intrinsic ||
      (!update.use_empty() && reduction != Intrinsic::vector_reduce_add))
    return each_lane(update);

  const auto combined = [&]() -> Value* {
    Value* address = base_of(update.getPointerOperand());
    Value* terms = builder_.CreateSelect(
        mask_.lanes, vector_of(update.getValOperand()),
        splat(getReductionIdentity(reduction, update.getType(), FastMathFlags())));
    if (update.isFloatingPointOperation()) {
      add_floats_in_turn(builder_, update, address, terms);
      return nullptr;
    }
    Value* old = builder_.CreateAtomicRMW(
        update.getOperation(), address, builder_.CreateUnaryIntrinsic(reduction, terms),
        update.getAlign(), update.getOrdering(), update.getSyncScopeID());
    if (update.use_empty()) return nullptr;
    return builder_.CreateBinOp(update.getOperation() == AtomicRMWInst::Add ? Instruction::Add
                                                                            : Instruction::Sub,
                                splat(old), sums_before(builder_, terms, lanes_));
  };
  return choose(guard_of(update.getPointerOperand()), combined, [&] { return each_lane(update); });
}

} // namespace falx::jit::cpu
