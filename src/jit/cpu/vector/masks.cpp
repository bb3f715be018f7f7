// Before:  %inside = icmp ult i64 %i, %n       ; %i has stride 1
// After:   %lanes = icmp ult <8 x i64> ...     ; needed only at the edge of the range
//          %full = %i0 < %n && %i0 + 7 < %n
//          %none = %i0 >= %n && %i0 + 7 >= %n
#include "jit/cpu/vector/widener.hpp"

#include <llvm/IR/PatternMatch.h>

namespace falx::jit::cpu {

using namespace llvm;
using namespace llvm::PatternMatch;

lane_mask widener::mask_from(Value* lanes) {
  Value* bits = bits_of(lanes);
  return {lanes, builder_.CreateICmpEQ(bits, Constant::getAllOnesValue(bits->getType())),
          builder_.getFalse()};
}

bool widener::is_coherent(Value* condition) const {
  Value* left = nullptr;
  Value* right = nullptr;
  if (shapes_.of(condition).is_uniform()) return true;
  if (match(condition, m_Not(m_Value(left)))) return is_coherent(left);
  if (match(condition, m_LogicalOp(m_Value(left), m_Value(right))))
    return is_coherent(left) && is_coherent(right);
  if (!match(condition, m_ICmp(m_Value(left), m_Value(right)))) return false;

  const spmd::shape first = shapes_.of(left);
  const spmd::shape second = shapes_.of(right);
  if (first.is_varying() || second.is_varying() || (first.stride != 0 && second.stride != 0))
    return false;
  std::int64_t span = 0;
  const unsigned bits = left->getType()->isPointerTy() ? 64 : left->getType()->getIntegerBitWidth();
  return !MulOverflow<std::int64_t>(first.stride + second.stride, lanes_ - 1, span) &&
         isIntN(bits - 1, span);
}

widener::verdict widener::judge(Value* condition) {
  Value* left = nullptr;
  Value* right = nullptr;
  if (shapes_.of(condition).is_uniform()) {
    Value* holds = builder_.CreateFreeze(base_of(condition));
    return {holds, builder_.CreateNot(holds)};
  }
  if (match(condition, m_Not(m_Value(left)))) {
    const verdict inner = judge(left);
    return {inner.all_false, inner.all_true};
  }
  if (!match(condition, m_LogicalOp(m_Value(left), m_Value(right))))
    return judge_comparison(*cast<ICmpInst>(condition));
  const verdict first = judge(left);
  const verdict second = judge(right);
  const bool both = match(condition, m_LogicalAnd());
  return {builder_.CreateBinOp(both ? Instruction::And : Instruction::Or, first.all_true,
                               second.all_true),
          builder_.CreateBinOp(both ? Instruction::Or : Instruction::And, first.all_false,
                               second.all_false)};
}

widener::verdict widener::judge_comparison(ICmpInst& comparison) {
  Value* moving = comparison.getOperand(0);
  Value* fixed = comparison.getOperand(1);
  CmpInst::Predicate predicate = comparison.getPredicate();
  if (shapes_.of(moving).stride == 0) {
    std::swap(moving, fixed);
    predicate = comparison.getSwappedPredicate();
  }
  const std::int64_t stride = shapes_.of(moving).stride;
  Value* bound = builder_.CreateFreeze(base_of(fixed));
  Value* low = builder_.CreateFreeze(base_of(moving));
  Value* high = advance(low, stride, builder_.getInt64(lanes_ - 1));
  if (stride < 0) std::swap(low, high);

  Value* in_order = builder_.CreateAnd(
      {builder_.CreateICmp(comparison.isSigned() ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE, low,
                           high),
       guard_of(moving), guard_of(fixed)});
  const auto holds_throughout = [&](CmpInst::Predicate test) {
    Value* holds = nullptr;
    if (test == CmpInst::ICMP_NE)
      holds = builder_.CreateOr(builder_.CreateICmpUGT(low, bound),
                                builder_.CreateICmpULT(high, bound));
    else if (test == CmpInst::ICMP_EQ)
      holds = stride == 0 ? builder_.CreateICmpEQ(low, bound) : builder_.getFalse();
    else
      holds = builder_.CreateICmp(test, ICmpInst::isLT(test) || ICmpInst::isLE(test) ? high : low,
                                  bound);
    return builder_.CreateAnd(in_order, holds);
  };
  return {holds_throughout(predicate), holds_throughout(CmpInst::getInversePredicate(predicate))};
}

std::pair<lane_mask, lane_mask> widener::split(Value* condition) {
  const auto running_and = [&](Value* lanes) {
    return mask_.is_constant_full() ? lanes : builder_.CreateLogicalAnd(mask_.lanes, lanes);
  };
  Value* taken = running_and(vector_of(condition));
  Value* others = running_and(builder_.CreateNot(vector_of(condition)));
  if (!is_coherent(condition)) return {mask_from(taken), mask_from(others)};
  const auto [all_true, all_false] = judge(condition);
  return {{taken, builder_.CreateAnd(all_true, mask_.full), all_false},
          {others, builder_.CreateAnd(all_false, mask_.full), all_true}};
}

} // namespace falx::jit::cpu
