#include "jit/spmd/shape.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/KnownBits.h>

#include <algorithm>

namespace falx::jit::spmd {

using namespace llvm;

namespace {

using shape_getter = function_ref<shape(const Value*)>;

/// 0 for a type that can have no stride.
unsigned bits_of(const Type* type) {
  if (type->isPointerTy()) return 64;
  return type->isIntegerTy() && type->getIntegerBitWidth() <= 64 ? type->getIntegerBitWidth() : 0;
}

shape linear(const Instruction& value, std::uint64_t stride, unsigned zero_bits, bool guarded) {
  const unsigned bits = bits_of(value.getType());
  if (bits < 8) return shape::varying();
  return {.kind = shape::form::linear,
          .guarded = guarded,
          .zero_bits = static_cast<std::uint8_t>(std::min(zero_bits, bits)),
          .stride = SignExtend64(stride, bits)};
}

shape scaled(const Instruction& value, const shape& from, std::uint64_t factor) {
  return linear(value, from.stride * factor, from.zero_bits + countr_zero(factor), from.guarded);
}

shape summed(const Instruction& value, const shape& left, const shape& right, std::uint64_t sign) {
  return linear(value, left.stride + sign * right.stride, std::min(left.zero_bits, right.zero_bits),
                left.guarded || right.guarded);
}

shape of_address(const GetElementPtrInst& address, shape_getter shape_of) {
  const shape base = shape_of(address.getPointerOperand());
  std::uint64_t stride = base.stride;
  bool guarded = base.guarded;
  for (auto at = gep_type_begin(address); at != gep_type_end(address); ++at) {
    const shape index = shape_of(at.getOperand());
    guarded |= index.guarded;
    if (index.stride == 0) continue;
    if (bits_of(at.getOperand()->getType()) != 64) return shape::varying();
    stride += index.stride * at.getSequentialElementStride(address.getDataLayout()).getFixedValue();
  }
  return linear(address, stride, 0, guarded);
}

/// For the instructions that wrap_check_of names.
shape of_non_wrapping(const Instruction& value, const shape& from, unsigned lanes,
                      shape_getter shape_of) {
  const unsigned bits = bits_of(value.getOperand(0)->getType());
  std::int64_t span = 0;
  if (MulOverflow<std::int64_t>(from.stride, lanes - 1, span) || !isIntN(bits - 1, span))
    return shape::varying();
  // The lanes share all but their low `span_bits`, if the base is aligned to those.
  const unsigned span_bits = bit_width(static_cast<std::uint64_t>(span));
  const bool unsure = from.guarded || span < 0 || from.zero_bits < span_bits;
  if (isa<CastInst>(value)) return linear(value, from.stride, from.zero_bits, unsure);

  if (span < 0 || !shape_of(value.getOperand(1)).is_uniform()) return shape::varying();
  const auto* constant = dyn_cast<ConstantInt>(value.getOperand(1));
  if (value.isIntDivRem()) {
    // With a small divisor the check would mostly fail.
    if (constant && constant->getSExtValue() <= span) return shape::varying();
    const bool remainder =
        value.getOpcode() == Instruction::URem || value.getOpcode() == Instruction::SRem;
    return linear(value, remainder ? from.stride : 0, 0, true);
  }
  if (!constant) return shape::varying();

  const std::uint64_t operand = constant->getZExtValue();
  if (value.isShift()) {
    if (operand >= bits) return shape::varying();
    const unsigned zero_bits = from.zero_bits - std::min<unsigned>(from.zero_bits, operand);
    if (operand >= span_bits) return linear(value, 0, zero_bits, unsure);
    if (operand > static_cast<unsigned>(countr_zero<std::uint64_t>(from.stride)))
      return shape::varying();
    return linear(value, from.stride >> operand, zero_bits, unsure);
  }
  const unsigned cleared = countr_zero(operand);
  if (cleared >= span_bits) return linear(value, 0, cleared, unsure);
  const bool keeps_span = isShiftedMask_64(operand) &&
                          static_cast<unsigned>(bit_width(operand)) >= span_bits &&
                          cleared <= static_cast<unsigned>(countr_zero<std::uint64_t>(from.stride));
  return keeps_span ? linear(value, from.stride, from.zero_bits, unsure) : shape::varying();
}

/// Some operand has a stride, and none varies.
shape of_strided(const Instruction& value, unsigned lanes, shape_getter shape_of) {
  const shape left = shape_of(value.getOperand(0));
  const auto* constant =
      isa<BinaryOperator>(value) ? dyn_cast<ConstantInt>(value.getOperand(1)) : nullptr;
  if (wrap_check_of(value) != wrap_check::none)
    return left.stride ? of_non_wrapping(value, left, lanes, shape_of) : shape::varying();

  switch (value.getOpcode()) {
  case Instruction::Or:
    if (!cast<PossiblyDisjointInst>(value).isDisjoint()) break;
    [[fallthrough]];
  case Instruction::Add: return summed(value, left, shape_of(value.getOperand(1)), 1);
  case Instruction::Sub: return summed(value, left, shape_of(value.getOperand(1)), -1);
  case Instruction::Xor:
    if (constant && constant->isMinusOne())
      return linear(value, ~left.stride + 1ULL, 0, left.guarded);
    break;
  case Instruction::Mul:
    if (constant) return scaled(value, left, constant->getZExtValue());
    break;
  case Instruction::Shl:
    if (constant && constant->getZExtValue() < bits_of(value.getType()))
      return scaled(value, left, std::uint64_t{1} << constant->getZExtValue());
    break;
  case Instruction::IntToPtr:
    if (bits_of(value.getOperand(0)->getType()) != 64) break;
    [[fallthrough]];
  case Instruction::Trunc:
  case Instruction::PtrToInt: return scaled(value, left, 1);
  case Instruction::Freeze: return linear(value, left.stride, 0, left.guarded);
  case Instruction::GetElementPtr: return of_address(cast<GetElementPtrInst>(value), shape_of);
  case Instruction::Select:
    if (left.is_uniform())
      return either(shape_of(value.getOperand(1)), shape_of(value.getOperand(2)));
    break;
  default: break;
  }
  return shape::varying();
}

/// Whether equal operands give every lane the same result.
bool is_repeatable(const Instruction& value) {
  if (const auto* load = dyn_cast<LoadInst>(&value)) return load->isSimple();
  return !value.mayWriteToMemory() && !isa<AllocaInst>(value);
}

} // namespace

shape either(const shape& left, const shape& right) {
  if (!left.is_known()) return right;
  if (!right.is_known()) return left;
  if (left.is_varying() || right.is_varying() || left.stride != right.stride)
    return shape::varying();
  return {.kind = shape::form::linear,
          .guarded = left.guarded || right.guarded,
          .zero_bits = std::min(left.zero_bits, right.zero_bits),
          .stride = left.stride};
}

wrap_check wrap_check_of(const Instruction& value) {
  switch (value.getOpcode()) {
  case Instruction::SExt:
  case Instruction::AShr:
  case Instruction::SDiv:
  case Instruction::SRem: return wrap_check::as_signed;
  case Instruction::ZExt:
  case Instruction::LShr:
  case Instruction::UDiv:
  case Instruction::URem:
  case Instruction::And: return wrap_check::as_unsigned;
  default: return wrap_check::none;
  }
}

shape derive_shape(const Instruction& value, unsigned lanes, shape_getter shape_of) {
  if (!is_repeatable(value)) return shape::varying();
  bool strided = false;
  bool guarded = false;
  for (const Value* operand : value.operands()) {
    const shape from = shape_of(operand);
    if (from.is_varying()) return from;
    strided |= from.stride != 0;
    guarded |= from.guarded;
  }
  if (!strided && !guarded) return shape::uniform();
  if (bits_of(value.getType()) == 0) return shape::varying();

  // Only operands with a stride need the alignment of the uniform ones beside them.
  const auto with_alignment = [&](const Value* operand) {
    shape from = shape_of(operand);
    if (from.is_uniform() && operand->getType()->isIntegerTy() && bits_of(operand->getType()))
      from.zero_bits = computeKnownBits(operand, value.getDataLayout()).countMinTrailingZeros();
    return from;
  };
  if (strided) return of_strided(value, lanes, with_alignment);
  // The base is computed even where the guard fails, so that must be harmless.
  const bool harmless = !value.mayReadFromMemory() && isSafeToSpeculativelyExecute(&value) &&
                        isa<BinaryOperator, CastInst, GetElementPtrInst>(value);
  return harmless ? linear(value, 0, 0, true) : shape::varying();
}

} // namespace falx::jit::spmd
