// Before:  %r = call i32 @llvm.uadd.sat.i32(i32 %a, i32 %b)
// After:   %r = select (icmp ult (add %a, %b), %a), -1, (add %a, %b)
#include "jit/spirv/intrinsics.hpp"

#include "jit/spirv/passes.hpp"

#include <llvm/Transforms/Utils/LoopUtils.h>

#include <cmath>

namespace falx::jit::spirv {
namespace {

namespace id = llvm::Intrinsic;
using llvm::Value;

Value* number(const Value* like, std::uint64_t value) {
  return llvm::ConstantInt::get(like->getType(), value);
}

/// The wrapped result, and whether it wrapped.
std::pair<Value*, Value*> checked(builder& code, const llvm::BinaryOpIntrinsic& call) {
  Value* left = call.getLHS();
  Value* right = call.getRHS();
  Value* result = code.CreateBinOp(call.getBinaryOp(), left, right);
  if (call.getBinaryOp() == llvm::Instruction::Mul) {
    const auto doubled = [&](Value* value) {
      return code.CreateIntCast(value, value->getType()->getExtendedType(), call.isSigned());
    };
    return {result,
            code.CreateICmpNE(code.CreateMul(doubled(left), doubled(right)), doubled(result))};
  }
  const bool adds = call.getBinaryOp() == llvm::Instruction::Add;
  if (!call.isSigned())
    return {result, adds ? code.CreateICmpULT(result, left) : code.CreateICmpULT(left, right)};
  Value* should_fall = adds ? code.CreateIsNeg(right) : code.CreateICmpSGT(right, number(right, 0));
  return {result, code.CreateXor(should_fall, code.CreateICmpSLT(result, left))};
}

Value* saturate(builder& code, const llvm::SaturatingInst& call) {
  const auto [result, wrapped] = checked(code, call);
  llvm::Type* type = call.getType();
  Value* limit = call.getBinaryOp() == llvm::Instruction::Add
                     ? llvm::Constant::getAllOnesValue(type)
                     : number(result, 0);
  if (call.isSigned())
    limit = code.CreateXor(code.CreateAShr(result, width_of(result) - 1),
                           llvm::APInt::getSignMask(width_of(result)));
  return code.CreateSelect(wrapped, limit, result);
}

Value* funnel_shift(builder& code, Value* high, Value* low, Value* amount, bool is_left) {
  const unsigned width = width_of(high);
  Value* near = code.CreateURem(amount, number(amount, width));
  // In two steps, since a shift by the whole width is poison.
  Value* far = code.CreateSub(number(amount, width - 1), near);
  return is_left ? code.CreateOr(code.CreateShl(high, near),
                                 code.CreateLShr(code.CreateLShr(low, 1), far))
                 : code.CreateOr(code.CreateShl(code.CreateShl(high, 1), far),
                                 code.CreateLShr(low, near));
}

Value* reverse(builder& code, Value* value, unsigned step) {
  const unsigned width = width_of(value);
  Value* result = number(value, 0);
  for (unsigned at = 0; at < width; at += step) {
    Value* part = code.CreateAnd(code.CreateLShr(value, at), (1U << step) - 1);
    result = code.CreateOr(result, code.CreateShl(part, width - step - at));
  }
  return result;
}

/// ctpop, ctlz or cttz at a width that the driver lacks.
Value* count_bits(builder& code, id::ID which, Value* value) {
  const unsigned width = width_of(value);
  if (!value->getType()->isIntegerTy() || (width > 1 && is_native_width(width))) return nullptr;
  if (which == id::cttz)
    value = code.CreateAnd(code.CreateNot(value), code.CreateSub(value, number(value, 1)));
  if (which == id::ctlz) {
    for (unsigned shift = 1; shift < width; shift *= 2)
      value = code.CreateOr(value, code.CreateLShr(value, shift));
    value = code.CreateNot(value);
  }
  Value* total = code.getInt64(0);
  for (unsigned at = 0; at < width; at += 64) {
    Value* word = code.CreateZExtOrTrunc(code.CreateLShr(value, at), code.getInt64Ty());
    total = code.CreateAdd(total, code.CreateUnaryIntrinsic(id::ctpop, word));
  }
  return code.CreateZExtOrTrunc(total, value->getType());
}

Value* bits_of(builder& code, Value* real) {
  return code.CreateBitCast(real, real->getType()->getWithNewType(code.getIntNTy(width_of(real))));
}

Value* test_class(builder& code, Value* real, llvm::FPClassTest classes) {
  const llvm::fltSemantics& format = real->getType()->getScalarType()->getFltSemantics();
  const llvm::APInt infinity = llvm::APFloat::getInf(format).bitcastToAPInt();
  const llvm::APInt sign = llvm::APInt::getSignMask(width_of(real));
  const llvm::APInt normal = llvm::APFloat::getSmallestNormalized(format).bitcastToAPInt();
  const llvm::APInt quiet = llvm::APFloat::getQNaN(format).bitcastToAPInt();
  const llvm::APInt zero = llvm::APInt::getZero(width_of(real));

  Value* bits = bits_of(code, real);
  Value* result = llvm::ConstantInt::getFalse(real->getType()->getWithNewType(code.getInt1Ty()));
  // Each class is a range of magnitudes.
  const auto add = [&](llvm::FPClassTest positive, llvm::FPClassTest negative,
                       const llvm::APInt& first, const llvm::APInt& end) {
    for (const auto& [wanted, start] : {std::pair{positive, first}, {negative, first | sign}}) {
      if (!(classes & wanted)) continue;
      Value* offset = code.CreateSub(bits, llvm::ConstantInt::get(bits->getType(), start));
      result = code.CreateOr(
          result, code.CreateICmpULT(offset, llvm::ConstantInt::get(bits->getType(), end - first)));
    }
  };
  add(llvm::fcPosZero, llvm::fcNegZero, zero, zero + 1);
  add(llvm::fcPosSubnormal, llvm::fcNegSubnormal, zero + 1, normal);
  add(llvm::fcPosNormal, llvm::fcNegNormal, normal, infinity);
  add(llvm::fcPosInf, llvm::fcNegInf, infinity, infinity + 1);
  add(llvm::fcSNan, llvm::fcSNan, infinity + 1, quiet);
  add(llvm::fcQNan, llvm::fcQNan, quiet, sign);
  return result;
}

/// Unlike fmin and fmax, these put -0 below +0.
Value* ordered_extreme(builder& code, Value* left, Value* right, bool is_min, bool keeps_nan) {
  Value* result = code.CreateBinaryIntrinsic(is_min ? id::minnum : id::maxnum, left, right);
  Value* tie = code.CreateBinOp(is_min ? llvm::Instruction::Or : llvm::Instruction::And,
                                bits_of(code, left), bits_of(code, right));
  result = code.CreateSelect(code.CreateFCmpOEQ(left, right),
                             code.CreateBitCast(tie, left->getType()), result);
  return keeps_nan ? code.CreateSelect(code.CreateFCmpUNO(left, right),
                                       code.CreateFAdd(left, right), result)
                   : result;
}

Value* convert_saturating(builder& code, Value* real, llvm::Type* type, bool is_signed) {
  const unsigned width = type->getScalarSizeInBits();
  const double end = std::ldexp(1.0, width - is_signed);
  const auto limit = [&](const llvm::APInt& value) { return llvm::ConstantInt::get(type, value); };
  Value* result = is_signed ? code.CreateFPToSI(real, type) : code.CreateFPToUI(real, type);
  result = code.CreateSelect(
      code.CreateFCmpOGE(real, llvm::ConstantFP::get(real->getType(), end)),
      limit(is_signed ? llvm::APInt::getSignedMaxValue(width) : llvm::APInt::getMaxValue(width)),
      result);
  result = code.CreateSelect(
      code.CreateFCmpOLE(real, llvm::ConstantFP::get(real->getType(), is_signed ? -end : 0)),
      limit(is_signed ? llvm::APInt::getSignedMinValue(width) : llvm::APInt::getZero(width)),
      result);
  return code.CreateSelect(code.CreateFCmpUNO(real, real), llvm::Constant::getNullValue(type),
                           result);
}

Value* reduce(builder& code, llvm::IntrinsicInst& call) {
  Value* vector = call.getArgOperand(call.arg_size() - 1);
  Value* result = call.arg_size() == 2 ? call.getArgOperand(0) : nullptr;
  const unsigned operation = llvm::getArithmeticReductionInstruction(call.getIntrinsicID());
  for (unsigned lane = 0;
       lane < llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements(); ++lane) {
    Value* next = code.CreateExtractElement(vector, lane);
    if (!result)
      result = next;
    else if (llvm::Instruction::isBinaryOp(operation))
      result = code.CreateBinOp(static_cast<llvm::Instruction::BinaryOps>(operation), result, next);
    else
      result = code.CreateBinaryIntrinsic(
          llvm::getMinMaxReductionIntrinsicOp(call.getIntrinsicID()), result, next);
  }
  return result;
}

} // namespace

bool is_mere_hint(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (!call) return false;
  const id::ID which = call->getIntrinsicID();
  return which == id::prefetch || which == id::donothing || which == id::invariant_start ||
         (call->isAssumeLikeIntrinsic() && call->getType()->isVoidTy());
}

Value* expand_intrinsic(builder& code, llvm::IntrinsicInst& call) {
  if (call.arg_empty()) return nullptr;
  Value* first = call.getArgOperand(0);
  Value* second = call.arg_size() > 1 ? call.getArgOperand(1) : nullptr;
  if (const auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call))
    return code.CreateSelect(code.CreateICmp(extreme->getPredicate(), first, second), first,
                             second);
  if (const auto* order = llvm::dyn_cast<llvm::CmpIntrinsic>(&call))
    return code.CreateSub(
        code.CreateZExt(code.CreateICmp(order->getGTPredicate(), first, second), call.getType()),
        code.CreateZExt(code.CreateICmp(order->getLTPredicate(), first, second), call.getType()));
  if (const auto* saturating = llvm::dyn_cast<llvm::SaturatingInst>(&call))
    return saturate(code, *saturating);
  if (const auto* overflowing = llvm::dyn_cast<llvm::WithOverflowInst>(&call)) {
    const auto [result, wrapped] = checked(code, *overflowing);
    return code.CreateInsertValue(
        code.CreateInsertValue(llvm::PoisonValue::get(call.getType()), result, 0), wrapped, 1);
  }
  if (call.getCalledFunction()->getName().starts_with("llvm.vector.reduce."))
    return reduce(code, call);

  switch (const id::ID which = call.getIntrinsicID()) {
  case id::expect:
  case id::launder_invariant_group:
  case id::strip_invariant_group:
  case id::arithmetic_fence: return first;
  case id::abs: return code.CreateSelect(code.CreateIsNeg(first), code.CreateNeg(first), first);
  case id::fshl:
  case id::fshr: return funnel_shift(code, first, second, call.getArgOperand(2), which == id::fshl);
  case id::bswap: return reverse(code, first, 8);
  case id::bitreverse: return reverse(code, first, 1);
  case id::ctpop:
  case id::ctlz:
  case id::cttz: return count_bits(code, which, first);
  case id::ptrmask: {
    Value* address = code.CreatePtrToInt(first, second->getType());
    return code.CreatePtrAdd(first, code.CreateSub(code.CreateAnd(address, second), address));
  }
  case id::canonicalize: return code.CreateFMul(first, llvm::ConstantFP::get(first->getType(), 1));
  case id::is_fpclass:
    return test_class(
        code, first,
        static_cast<llvm::FPClassTest>(llvm::cast<llvm::ConstantInt>(second)->getZExtValue()));
  case id::minimum:
  case id::maximum: return ordered_extreme(code, first, second, which == id::minimum, true);
  case id::minimumnum:
  case id::maximumnum: return ordered_extreme(code, first, second, which == id::minimumnum, false);
  case id::fptosi_sat:
  case id::fptoui_sat:
    return convert_saturating(code, first, call.getType(), which == id::fptosi_sat);
  default: return nullptr;
  }
}

} // namespace falx::jit::spirv
