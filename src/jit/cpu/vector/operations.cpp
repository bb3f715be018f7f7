// Before:  %y = fmul float %x, %a              ; %a is uniform
//          %z = call @__falx_math_tanf(%y)
// After:   %y = fmul <8 x float> %x, splat(%a)
//          %z = call @_ZGVdN8v_tanf(%y)
#include "jit/core/builtins.hpp"
#include "jit/core/maths.hpp"
#include "jit/cpu/architecture.hpp"
#include "jit/cpu/dot_products.hpp"
#include "jit/cpu/maths.hpp"
#include "jit/cpu/vector/parts.hpp"
#include "jit/cpu/vector/widener.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace falx::jit::cpu {

using namespace llvm;

Value* widener::widen_varying(Instruction& scalar) {
  Type* type = wide_type(scalar.getType());
  const auto operand = [&](unsigned index) { return vector_of(scalar.getOperand(index)); };
  const auto with_flags = [&](Value* result) {
    if (auto* made = dyn_cast<Instruction>(result); made && made->getOpcode() == scalar.getOpcode())
      made->copyIRFlags(&scalar);
    return result;
  };

  if (auto* load = dyn_cast<LoadInst>(&scalar)) return widen_load(*load);
  if (auto* update = dyn_cast<AtomicRMWInst>(&scalar)) return widen_atomic(*update);
  if (auto* site = dyn_cast<CallInst>(&scalar)) return widen_call(*site);
  if (scalar.isIntDivRem()) return widen_division(cast<BinaryOperator>(scalar));
  if (const auto* binary = dyn_cast<BinaryOperator>(&scalar))
    return with_flags(builder_.CreateBinOp(binary->getOpcode(), operand(0), operand(1)));
  if (const auto* comparison = dyn_cast<CmpInst>(&scalar))
    return with_flags(builder_.CreateCmp(comparison->getPredicate(), operand(0), operand(1)));
  if (isa<UnaryOperator>(scalar)) return with_flags(builder_.CreateFNeg(operand(0)));
  if (isa<FreezeInst>(scalar)) return builder_.CreateFreeze(operand(0));
  if (isa<SelectInst>(scalar))
    return blend(scalar_if_uniform(scalar.getOperand(0)), operand(1), operand(2));
  if (const auto* member = dyn_cast<ExtractValueInst>(&scalar))
    return builder_.CreateExtractValue(operand(0), member->getIndices());
  if (const auto* member = dyn_cast<InsertValueInst>(&scalar))
    return builder_.CreateInsertValue(operand(0), operand(1), member->getIndices());

  if (const auto* conversion = dyn_cast<CastInst>(&scalar)) {
    // Before AVX-512, only signed 32-bit integers become floats at one go.
    const Value* from = scalar.getOperand(0);
    if (isa<UIToFPInst, SIToFPInst>(scalar) && from->getType()->getIntegerBitWidth() >= 32 &&
        computeKnownBits(from, scalar.getDataLayout()).countMaxActiveBits() < 32)
      return builder_.CreateSIToFP(
          builder_.CreateTrunc(operand(0), wide_type(builder_.getInt32Ty())), type);
    // A value that does not fit is to lose its high bits, as in scalar code, and not saturate.
    if (isa<FPToUIInst, FPToSIInst>(scalar) && type->getScalarSizeInBits() < 32)
      return builder_.CreateTrunc(
          builder_.CreateFPToSI(operand(0), wide_type(builder_.getInt32Ty())), type);
    Value* all = operand(0);
    if (all->getType() == type) return all;
    return with_flags(builder_.CreateCast(conversion->getOpcode(), all, type));
  }
  if (auto* address = dyn_cast<GetElementPtrInst>(&scalar)) {
    SmallVector<Value*> indices;
    for (Value* index : address->indices()) indices.push_back(scalar_if_uniform(index));
    return builder_.CreateGEP(address->getSourceElementType(),
                              scalar_if_uniform(address->getPointerOperand()), indices);
  }
  return each_lane(scalar);
}

Value* widener::widen_call(CallInst& site) {
  if (builtin_of(site)) return widen_shuffle(site);
  if (is_dot_product(site))
    return dot_product(builder_, site, vector_of(site.getOperand(0)),
                       vector_of(site.getOperand(1)));
  if (const std::optional<std::string_view> name = maths_name(site))
    return widen_maths(site, *name);
  const Intrinsic::ID which = site.getIntrinsicID();
  if (!isTriviallyVectorizable(which) && !isa<WithOverflowInst>(site)) return each_lane(site);

  SmallVector<Value*> arguments;
  for (const Use& given : site.args()) {
    const bool stays_scalar =
        isVectorIntrinsicWithScalarOpAtArg(which, given.getOperandNo(), nullptr);
    if (stays_scalar && !shapes_.of(given).is_uniform()) return each_lane(site);
    arguments.push_back(stays_scalar ? base_of(given) : vector_of(given));
  }
  return builder_.CreateIntrinsic(wide_type(site.getType()), which, arguments,
                                  isa<FPMathOperator>(site) ? &site : FMFSource());
}

std::string widener::vector_symbol(const CallInst& site) const {
  const std::optional<std::string_view> name = maths_name(site);
  if (!name || !site.getType()->isFloatingPointTy()) return {};
  return architecture::vector_maths_symbol(library_name(*name), site.arg_size(), model_.vector_bits,
                                           model_.vector_bits /
                                               site.getType()->getPrimitiveSizeInBits());
}

Value* widener::widen_maths(CallInst& site, std::string_view name) {
  if (name == "rsqrtf") return reciprocal_root(builder_, vector_of(site.getArgOperand(0)), model_);
  const std::string symbol = vector_symbol(site);
  return symbol.empty() ? each_lane(site) : call_library(site, symbol, lanes_);
}

Value* widener::call_library(CallInst& site, const std::string& symbol, unsigned count) {
  Type* element = site.getType();
  const unsigned width = model_.vector_bits / element->getPrimitiveSizeInBits();
  Type* part = FixedVectorType::get(element, width);
  FunctionCallee callee = site.getModule()->getOrInsertFunction(
      symbol, FunctionType::get(part, SmallVector<Type*>(site.arg_size(), part), false));
  auto* function = cast<Function>(callee.getCallee());
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();

  // What idle lanes hold could send the library down its slow path.
  Value* harmless =
      splat(ConstantFP::get(element, maths_name(site)->starts_with("acosh") ? 2 : 0.5));
  SmallVector<Value*, 2> whole;
  for (Value* given : site.args())
    whole.push_back(shapes_.of(given).is_uniform()
                        ? vector_of(given)
                        : builder_.CreateSelect(mask_.lanes, vector_of(given), harmless));
  SmallVector<Value*> results;
  for (unsigned first = 0; first < count; first += width) {
    // Where the library's vectors are the wider, their rest is harmless too.
    SmallVector<int, 16> part_of_lanes = createSequentialMask(first, width, 0);
    for (int& lane : part_of_lanes) lane = std::min<int>(lane, lanes_);
    SmallVector<Value*, 2> arguments;
    for (Value* all : whole)
      arguments.push_back(builder_.CreateShuffleVector(all, harmless, part_of_lanes));
    results.push_back(builder_.CreateCall(callee, arguments));
  }
  return part_of(builder_, joined(builder_, results), 0, count);
}

// No x86 vector unit divides integers. A quotient of doubles never rounds up to the next integer
// if the operands have 32 bits, and it cannot trap in a lane that is idle.
Value* widener::widen_division(BinaryOperator& scalar) {
  const Instruction::BinaryOps opcode = scalar.getOpcode();
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  Value* dividend = vector_of(scalar.getOperand(0));
  Value* divisor = vector_of(scalar.getOperand(1));
  const unsigned bits = scalar.getType()->getIntegerBitWidth();
  const auto* constant = dyn_cast<ConstantInt>(scalar.getOperand(1));
  if (constant && !constant->isMinusOne() && (bits <= 32 || constant->getValue().isPowerOf2()))
    return builder_.CreateBinOp(opcode, dividend, divisor);

  const auto through_doubles = [&](Type* integers, bool as_signed) {
    Type* doubles = wide_type(builder_.getDoubleTy());
    const auto widening = as_signed ? Instruction::SIToFP : Instruction::UIToFP;
    Value* left = builder_.CreateTrunc(dividend, integers);
    Value* right = builder_.CreateTrunc(divisor, integers);
    Value* result =
        builder_.CreateCast(as_signed ? Instruction::FPToSI : Instruction::FPToUI,
                            builder_.CreateFDiv(builder_.CreateCast(widening, left, doubles),
                                                builder_.CreateCast(widening, right, doubles)),
                            integers);
    if (opcode == Instruction::SRem || opcode == Instruction::URem)
      result = builder_.CreateSub(left, builder_.CreateMul(result, right));
    return builder_.CreateZExt(result, dividend->getType());
  };
  if (bits <= 32) return through_doubles(dividend->getType(), is_signed);

  Value* is_large = builder_.CreateICmpUGT(builder_.CreateOr(dividend, divisor),
                                           ConstantInt::get(dividend->getType(), INT32_MAX));
  return choose(
      builder_.CreateIsNull(
          bits_of(builder_.CreateFreeze(builder_.CreateLogicalAnd(mask_.lanes, is_large)))),
      [&] { return through_doubles(wide_type(builder_.getInt32Ty()), true); },
      [&]() -> Value* { return scalar.use_empty() ? dividend : each_lane(scalar); });
}

Value* widener::widen_shuffle(CallInst& site) {
  Value* values = builder_.CreateFreeze(vector_of(site.getArgOperand(0)));
  Value* sources = builder_.CreateAnd(vector_of(site.getArgOperand(1)), lanes_ - 1);
  if (auto* known = dyn_cast<Constant>(sources))
    return builder_.CreateShuffleVector(values, values, known);

  if (model_.permutes_words && site.getType()->isIntegerTy(32) && 32 * lanes_ >= model_.vector_bits)
    return pick_words(values, builder_.CreateFreeze(sources));

  AllocaInst* table = temporary(values->getType());
  builder_.CreateAlignedStore(values, table, table->getAlign());
  sources = builder_.CreateAnd(builder_.CreateFreeze(sources), lanes_ - 1);
  return builder_.CreateMaskedGather(values->getType(),
                                     builder_.CreateGEP(site.getType(), table, sources), Align(4));
}

} // namespace falx::jit::cpu
