// Before:  atomicrmw add ptr %count, i32 %v               ; %count is uniform
// After:   atomicrmw add ptr %count, i32 (reduce.add %v)
//
// Each result is one that the lanes would get if they took their turns in order, with no other
// thread in between. Neighbouring floats share a compare-and-swap.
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

// A block is aligned, and so valid if any lane's element is in it. The rest of it gets back what it
// holds at that very moment.
Value* widener::add_in_blocks(AtomicRMWInst& update, Value* first) {
  const unsigned bytes = model_.widest_atomic_bytes;
  const unsigned width = bytes / size_of(update);
  Type* element = update.getType();
  AllocaInst* terms = temporary(FixedVectorType::get(element, lanes_ + 2 * width));
  builder_.CreateAlignedStore(vector_of(update.getValOperand()),
                              builder_.CreateConstGEP1_64(element, terms, width), Align(1));
  Value* skew =
      builder_.CreateAnd(builder_.CreatePtrToInt(first, builder_.getInt64Ty()), bytes - 1);
  Value* running =
      builder_.CreateShl(builder_.CreateZExt(bits_of(mask_.lanes), builder_.getInt64Ty()),
                         builder_.CreateUDiv(skew, builder_.getInt64(size_of(update))));

  const auto block = [&](const char* name) {
    return BasicBlock::Create(builder_.getContext(), name, builder_.GetInsertBlock()->getParent());
  };
  BasicBlock* before = builder_.GetInsertBlock();
  BasicBlock* start = block("block");
  BasicBlock* attempt = block("attempt");
  BasicBlock* added = block("added");
  BasicBlock* after = block("blocks");
  builder_.CreateBr(start);
  builder_.SetInsertPoint(start);
  PHINode* left = builder_.CreatePHI(running->getType(), 2);
  Value* place =
      builder_.CreateAnd(builder_.CreateBinaryIntrinsic(Intrinsic::cttz, left, builder_.getTrue()),
                         -std::uint64_t{width});
  Value* offset =
      builder_.CreateSub(builder_.CreateMul(place, builder_.getInt64(size_of(update))), skew);
  Value* address = builder_.CreatePtrAdd(first, offset);
  Type* floats = FixedVectorType::get(element, width);
  Type* whole = builder_.getIntNTy(8 * bytes);
  Value* own_terms = builder_.CreateAlignedLoad(
      floats, builder_.CreatePtrAdd(terms, builder_.CreateAdd(offset, builder_.getInt64(bytes))),
      Align(1));
  Value* own_lanes = builder_.CreateBitCast(
      builder_.CreateTrunc(builder_.CreateLShr(left, place), builder_.getIntNTy(width)),
      FixedVectorType::get(builder_.getInt1Ty(), width));
  // It is only a guess, so it may be torn.
  Value* guess = builder_.CreateFreeze(builder_.CreateAlignedLoad(whole, address, Align(bytes)));
  builder_.CreateBr(attempt);

  builder_.SetInsertPoint(attempt);
  PHINode* seen = builder_.CreatePHI(whole, 2);
  Value* old = builder_.CreateBitCast(seen, floats);
  Value* sums = builder_.CreateSelect(own_lanes, builder_.CreateFAdd(old, own_terms), old);
  Value* swap =
      builder_.CreateAtomicCmpXchg(address, seen, builder_.CreateBitCast(sums, whole), Align(bytes),
                                   AtomicOrdering::Monotonic, AtomicOrdering::Monotonic);
  seen->addIncoming(guess, start);
  seen->addIncoming(builder_.CreateExtractValue(swap, 0), attempt);
  builder_.CreateCondBr(builder_.CreateExtractValue(swap, 1), added, attempt);

  builder_.SetInsertPoint(added);
  Value* rest = builder_.CreateAnd(
      left, builder_.CreateShl(builder_.getInt64(~std::uint64_t{0} << width), place));
  left->addIncoming(running, before);
  left->addIncoming(rest, added);
  builder_.CreateCondBr(builder_.CreateIsNull(rest), after, start);
  builder_.SetInsertPoint(after);
  return nullptr;
}

std::optional<widener::adjacency> widener::adjacent_floats(AtomicRMWInst& update) {
  if (update.getOperation() != AtomicRMWInst::FAdd || !update.use_empty() ||
      update.getOrdering() != AtomicOrdering::Monotonic ||
      update.getSyncScopeID() == SyncScope::SingleThread || size_of(update) < 4 ||
      size_of(update) >= model_.widest_atomic_bytes || update.getAlign() < size_of(update) ||
      lanes_ > 32)
    return std::nullopt;
  Value* pointer = update.getPointerOperand();
  if (shapes_.of(pointer).stride != size_of(update)) return probe(update);
  return adjacency{base_of(pointer), guard_of(pointer)};
}

Value* widener::widen_atomic(AtomicRMWInst& update) {
  if (const std::optional<adjacency> place = adjacent_floats(update))
    return choose(
        place->holds, [&] { return add_in_blocks(update, place->first); },
        [&] { return each_lane(update); });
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
