// Before:  %j = add i32 %i, %n            ; %i has stride 1, and %n is uniform
//          %k = sext i32 %j to i64
// After:   %j0 = add i32 %i0, %n          ; lane 0 stands for all
//          %k0 = sext i32 %j0 to i64
//          %guard = icmp sle %j0, (%j0 + 7)
#include "jit/core/builtins.hpp"
#include "jit/cpu/vector/widener.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/SaveAndRestore.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// What depends only on the lane's number becomes a constant, and so makes constant shuffles.
Value* folded(Value* value) {
  auto* step = dyn_cast_or_null<Instruction>(value);
  Constant* known = step ? ConstantFoldInstruction(step, step->getDataLayout()) : nullptr;
  return known ? known : value;
}

} // namespace

Type* widener::wide_type(Type* type) const {
  if (VectorType::isValidElementType(type)) return FixedVectorType::get(type, lanes_);
  const auto* record = dyn_cast<StructType>(type);
  if (!record || !all_of(record->elements(), VectorType::isValidElementType))
    throw obstacle("a vector or a nested aggregate differs between its work-items");
  SmallVector<Type*> members;
  for (Type* member : record->elements()) members.push_back(wide_type(member));
  return StructType::get(type->getContext(), members);
}

Value* widener::base_of(Value* value) const {
  return isa<Instruction, Argument>(value) ? values_.at(value).base : value;
}

Value* widener::guard_of(Value* value) const {
  return shapes_.of(value).guarded ? values_.at(value).guard : builder_.getTrue();
}

Constant* widener::steps(Type* type, std::int64_t stride) const {
  if (type->isPointerTy()) type = builder_.getInt64Ty();
  SmallVector<Constant*> elements;
  for (std::uint64_t lane = 0; lane < lanes_; ++lane)
    elements.push_back(ConstantInt::get(type, lane * stride, false, true));
  return ConstantVector::get(elements);
}

Value* widener::advance(Value* base, std::int64_t stride, Value* lane) {
  Value* distance = builder_.CreateMul(lane, builder_.getInt64(stride));
  if (base->getType()->isPointerTy()) return builder_.CreatePtrAdd(base, distance);
  return builder_.CreateAdd(base, builder_.CreateTrunc(distance, base->getType()));
}

Value* widener::splat(Value* value) {
  Value* result = PoisonValue::get(wide_type(value->getType()));
  if (!value->getType()->isStructTy()) return builder_.CreateVectorSplat(lanes_, value);
  for (unsigned member = 0; member < value->getType()->getStructNumElements(); ++member)
    result = builder_.CreateInsertValue(result, splat(builder_.CreateExtractValue(value, member)),
                                        member);
  return result;
}

Value* widener::vector_of(Value* value) {
  const spmd::shape shape = shapes_.of(value);
  if (shape.is_varying()) return values_.at(value).vector;
  if (shape.is_uniform()) return splat(base_of(value));
  if (!shape.guarded || isa<PHINode>(value)) {
    if (value->getType()->isPointerTy())
      return builder_.CreatePtrAdd(base_of(value), offsets_of(value));
    return builder_.CreateAdd(splat(base_of(value)), offsets_of(value));
  }

  DenseMap<const Value*, Value*> outermost;
  const SaveAndRestore scope(spread_, spread_ ? spread_ : &outermost);
  if (Value* known = spread_->lookup(value)) return known;
  Value* result = widen_varying(*cast<Instruction>(value));
  return (*spread_)[value] = result;
}

Value* widener::offsets_of(Value* value) {
  const spmd::shape shape = shapes_.of(value);
  if (!shape.guarded) return steps(value->getType(), shape.stride);
  if (isa<PHINode>(value)) return values_.at(value).vector;

  // Adding a uniform value keeps the offsets, so a loop over an index need not carry them.
  auto* step = cast<Instruction>(value);
  const auto is_uniform = [&](Value* operand) { return shapes_.of(operand).is_uniform(); };
  const unsigned opcode = step->getOpcode();
  if (is_contained({Instruction::Add, Instruction::Sub}, opcode) || isa<GetElementPtrInst>(step))
    if (all_of(drop_begin(step->operand_values()), is_uniform))
      return offsets_of(step->getOperand(0));
  if (opcode == Instruction::Add && is_uniform(step->getOperand(0)))
    return offsets_of(step->getOperand(1));

  Value* all = vector_of(value);
  Value* first = splat(base_of(value));
  if (!value->getType()->isPointerTy()) return builder_.CreateSub(all, first);
  Type* integers = wide_type(builder_.getInt64Ty());
  return builder_.CreateSub(builder_.CreatePtrToInt(all, integers),
                            builder_.CreatePtrToInt(first, integers));
}

Value* widener::last_of(Value* value) {
  const spmd::shape shape = shapes_.of(value);
  if (shape.is_uniform()) return base_of(value);
  // LLVM may hoist this to where no lane runs, and x86 reads memory at whatever index it is given.
  Value* running = builder_.CreateOr(builder_.CreateFreeze(bits_of(mask_.lanes)), 1);
  Value* idle = builder_.CreateBinaryIntrinsic(Intrinsic::ctlz, running, builder_.getTrue());
  Value* lane = builder_.CreateSub(builder_.getInt64(lanes_ - 1),
                                   builder_.CreateZExt(idle, builder_.getInt64Ty()));
  if (shape.is_linear()) return advance(base_of(value), shape.stride, lane);
  return builder_.CreateExtractElement(vector_of(value), lane);
}

Value* widener::scalar_if_uniform(Value* value) {
  return shapes_.of(value).is_uniform() ? base_of(value) : vector_of(value);
}

Value* widener::blend(Value* condition, Value* if_true, Value* if_false) {
  if (!if_true->getType()->isStructTy()) return builder_.CreateSelect(condition, if_true, if_false);
  Value* result = if_true;
  for (unsigned member = 0; member < if_true->getType()->getStructNumElements(); ++member)
    result = builder_.CreateInsertValue(
        result,
        builder_.CreateSelect(condition, builder_.CreateExtractValue(if_true, member),
                              builder_.CreateExtractValue(if_false, member)),
        member);
  return result;
}

Value* widener::bits_of(Value* mask) {
  if (const auto* constant = dyn_cast<Constant>(mask); constant && constant->isAllOnesValue())
    return Constant::getAllOnesValue(builder_.getIntNTy(lanes_));
  return builder_.CreateBitCast(mask, builder_.getIntNTy(lanes_));
}

AllocaInst* widener::temporary(Type* type) {
  BasicBlock& entry = builder_.GetInsertBlock()->getParent()->getEntryBlock();
  const Align natural = entry.getDataLayout().getPrefTypeAlign(type);
  return new AllocaInst(type, 0, nullptr, std::min(natural, Align(model_.vector_bits / 8)), "",
                        entry.begin());
}

Value* widener::choose(Value* condition, emitter likely, emitter otherwise) {
  if (const auto* known = dyn_cast<ConstantInt>(condition))
    return known->isOne() ? likely() : otherwise();
  LLVMContext& context = builder_.getContext();
  Function* function = builder_.GetInsertBlock()->getParent();
  const std::array ways{BasicBlock::Create(context, "likely", function),
                        BasicBlock::Create(context, "otherwise", function)};
  BasicBlock* after = BasicBlock::Create(context, "chosen", function);
  builder_.CreateCondBr(condition, ways[0], ways[1], MDBuilder(context).createBranchWeights(15, 1));
  PHINode* result = nullptr;
  for (BasicBlock* way : ways) {
    // What one way spreads out does not dominate the other.
    const SaveAndRestore forget(spread_, decltype(spread_){});
    builder_.SetInsertPoint(way);
    if (Value* value = way == ways[0] ? likely() : otherwise()) {
      if (!result) result = PHINode::Create(value->getType(), 2, "", after);
      result->addIncoming(value, builder_.GetInsertBlock());
    }
    builder_.CreateBr(after);
  }
  builder_.SetInsertPoint(after);
  return result;
}

void widener::widen(Instruction& scalar) {
  builder_.SetCurrentDebugLocation(scalar.getDebugLoc());
  if (isa<AssumeInst>(scalar) || scalar.isLifetimeStartOrEnd()) return;
  if (auto* store = dyn_cast<StoreInst>(&scalar)) return widen_store(*store);
  if (isa<FenceInst, NoAliasScopeDeclInst>(scalar)) {
    builder_.Insert(scalar.clone());
  } else if (is_prefetch(scalar)) {
    widen_prefetch(scalar);
  } else if (scalar.getType()->isVoidTy()) {
    each_lane(scalar);
  } else if (shapes_.of(&scalar).is_varying()) {
    define(&scalar, {.vector = folded(widen_varying(scalar))});
  } else if (builtin_of(scalar) == builtin::ballot) {
    Value* votes = builder_.CreateLogicalAnd(mask_.lanes, vector_of(scalar.getOperand(0)));
    define(&scalar, {.base = builder_.CreateZExt(bits_of(votes), scalar.getType())});
  } else if (builtin_of(scalar)) {
    Value* lane = builder_.CreateAnd(base_of(scalar.getOperand(1)), lanes_ - 1);
    Value* value = builder_.CreateExtractElement(vector_of(scalar.getOperand(0)), lane);
    define(&scalar, {.base = builder_.CreateFreeze(value)});
  } else if (auto* site = dyn_cast<CallInst>(&scalar); site && !vector_symbol(*site).empty()) {
    // What is uniform depends on the plan, which must not choose between two libraries' results.
    Value* results = call_library(*site, vector_symbol(*site), 1);
    define(&scalar, {.base = builder_.CreateExtractElement(results, std::uint64_t{0})});
  } else {
    widen_linear(scalar);
  }
}

Instruction* widener::for_idle_lane(const Instruction& scalar, ArrayRef<Value*> operands) {
  if (const auto* sum = dyn_cast<PossiblyDisjointInst>(&scalar); sum && sum->isDisjoint())
    return builder_.Insert(BinaryOperator::CreateAdd(operands[0], operands[1]));
  Instruction* copy = scalar.clone();
  for (Use& operand : copy->operands()) operand = operands[operand.getOperandNo()];
  copy->dropPoisonGeneratingAnnotations();
  return builder_.Insert(copy);
}

void widener::widen_linear(Instruction& scalar) {
  SmallVector<Value*, 4> bases;
  Value* guard = builder_.getTrue();
  bool all_uniform = true;
  for (Value* operand : scalar.operands()) {
    all_uniform &= shapes_.of(operand).is_uniform();
    if (shapes_.of(operand).guarded) guard = builder_.CreateLogicalAnd(guard, guard_of(operand));
    bases.push_back(base_of(operand));
  }
  if (all_uniform) {
    Instruction* copy = scalar.clone();
    for (Use& operand : copy->operands()) operand = bases[operand.getOperandNo()];
    return define(&scalar, {.base = builder_.Insert(copy)});
  }

  Instruction* first = for_idle_lane(scalar, bases);
  if (!shapes_.of(&scalar).guarded) return define(&scalar, {.base = folded(first)});
  if (spmd::wrap_check_of(scalar) != spmd::wrap_check::none)
    guard = builder_.CreateLogicalAnd(guard, check_no_wrap(scalar, *first));
  // Offsets are measured from the base even where the guard fails, so it must not be poison.
  define(&scalar, {.base = builder_.CreateFreeze(first), .guard = builder_.CreateFreeze(guard)});
}

Value* widener::check_no_wrap(Instruction& scalar, Instruction& first) {
  const std::int64_t stride = shapes_.of(scalar.getOperand(0)).stride;
  if (stride == 0) return builder_.getTrue();
  const bool is_signed = spmd::wrap_check_of(scalar) == spmd::wrap_check::as_signed;
  Value* last_lane = builder_.getInt64(lanes_ - 1);
  Value* low = first.getOperand(0);
  Value* high = advance(low, stride, last_lane);
  Value* holds = builder_.CreateICmp(is_signed ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE,
                                     stride > 0 ? low : high, stride > 0 ? high : low);
  if (isa<CastInst>(scalar)) return holds;

  if (scalar.isIntDivRem() && is_signed) {
    // A lane that is not running must not divide the least integer by -1.
    Value* divisor = first.getOperand(1);
    Value* one = ConstantInt::get(divisor->getType(), 1);
    holds = builder_.CreateAnd(holds, builder_.CreateICmpSGE(divisor, one));
    first.setOperand(1, builder_.CreateBinaryIntrinsic(Intrinsic::smax, divisor, one));
    first.moveBefore(*builder_.GetInsertBlock(), builder_.GetInsertPoint());
  }
  Instruction* last = builder_.Insert(first.clone());
  last->setOperand(0, high);
  return builder_.CreateAnd(
      holds, builder_.CreateICmpEQ(last, advance(&first, shapes_.of(&scalar).stride, last_lane)));
}

} // namespace falx::jit::cpu
