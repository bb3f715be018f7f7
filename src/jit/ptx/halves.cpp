// The headers work with 16-bit reals by way of wider types, which gives the same bits on every
// device. NVIDIA's have instructions that give those bits too, for two values at once.
//
// Before:  fptrunc (call double @llvm.fma(fpext half %a, fpext half %b, fpext half %c)) to half
//          bitcast (shl (zext i16 %bits), 16) to float
//          the rounding of a float's bits to their upper half, in integers
// After:   call half @llvm.fma(%a, %b, %c)
//          fpext (bitcast i16 %bits to bfloat) to float
//          bitcast (fptrunc float %x to bfloat) to i16
//
// LLVM then narrows the arithmetic between an extension and a truncation. A NaN stays a NaN, but
// may lose its payload.
#include "jit/core/maths.hpp"
#include "jit/ptx/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::jit::ptx {
namespace {

llvm::Value* as_half(llvm::Value* value) {
  using namespace llvm::PatternMatch;
  for (llvm::Value* inner = nullptr; match(value, m_FPExt(m_Value(inner)));) value = inner;
  if (value->getType()->isHalfTy()) return value;
  const auto* known = llvm::dyn_cast<llvm::ConstantFP>(value);
  if (!known) return nullptr;
  llvm::APFloat narrowed = known->getValue();
  bool is_inexact = false;
  narrowed.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven, &is_inexact);
  return is_inexact ? nullptr : llvm::ConstantFP::get(value->getContext(), narrowed);
}

llvm::Value* fused_halves(llvm::IRBuilder<>& code, llvm::Instruction& step) {
  if (!llvm::isa<llvm::FPTruncInst>(step) || !step.getType()->isHalfTy()) return nullptr;
  const auto* wide = llvm::dyn_cast<llvm::IntrinsicInst>(step.getOperand(0));
  if (!wide || wide->getIntrinsicID() != llvm::Intrinsic::fma || !wide->getType()->isDoubleTy())
    return nullptr;
  std::array<llvm::Value*, 3> terms{};
  llvm::transform(wide->args(), terms.begin(), as_half);
  return llvm::is_contained(terms, nullptr) ? nullptr
                                            : code.CreateFMA(terms[0], terms[1], terms[2]);
}

/// An approximate quotient with one correction rounds to the same half as the exact one.
llvm::Value* divide_halves(llvm::IRBuilder<>& code, llvm::Value* x, llvm::Value* y) {
  llvm::Value* inverse =
      call_maths(code, "native_divide", {llvm::ConstantFP::get(x->getType(), 1), y});
  llvm::Value* guess = code.CreateFMul(x, inverse);
  llvm::Value* rest = code.CreateFMA(code.CreateFNeg(y), guess, x);
  return code.CreateSelect(code.CreateFCmpONE(rest, llvm::ConstantFP::getZero(x->getType())),
                           code.CreateFMA(rest, inverse, guess), guess);
}

/// The approximate instructions for float are precise enough for a half, and no half is subnormal
/// there.
llvm::Value* half_maths(llvm::IRBuilder<>& code, llvm::Instruction& step) {
  using namespace llvm::PatternMatch;
  if (!step.getType()->isHalfTy()) return nullptr;
  const auto wide = [&](llvm::Value* value) { return code.CreateFPExt(value, code.getFloatTy()); };
  auto* work = llvm::isa<llvm::FPTruncInst>(step)
                   ? llvm::dyn_cast<llvm::Instruction>(step.getOperand(0))
                   : &step;
  if (!work || work->getType()->isDoubleTy() || work->getNumOperands() == 0) return nullptr;
  llvm::Value* x = as_half(work->getOperand(0));
  if (!x) return nullptr;
  llvm::Value* result = nullptr;
  if (work->getOpcode() == llvm::Instruction::FDiv && as_half(work->getOperand(1)))
    result = divide_halves(code, wide(x), wide(as_half(work->getOperand(1))));
  else if (match(work, m_Sqrt(m_Value())))
    result = call_maths(code, "native_sqrt", {wide(x)});
  else if (const std::string_view name = maths_name(*work).value_or("");
           name.starts_with("log") || name.starts_with("exp") || name == "rsqrtf")
    result = approximate_maths(code, name, wide(x));
  return result ? code.CreateFPTrunc(result, step.getType()) : nullptr;
}

/// The float that `step` rounds as bfloat16's constructor does, leaving the result in its upper
/// half.
llvm::Value* rounded_float(llvm::Instruction& step) {
  using namespace llvm::PatternMatch;
  llvm::Value* real = nullptr;
  llvm::Value* bits = nullptr;
  const auto odd = m_And(m_LShr(m_Deferred(bits), m_SpecificInt(16)), m_One());
  const auto bias = m_SpecificInt(0x7fff);
  const auto rounded = m_CombineOr(m_c_Add(m_Add(m_Deferred(bits), bias), odd),
                                   m_CombineOr(m_c_Add(m_Add(odd, bias), m_Deferred(bits)),
                                               m_Add(m_c_Add(m_Deferred(bits), odd), bias)));
  llvm::Value* is_nan = nullptr;
  if (!match(&step,
             m_Select(m_Value(is_nan), m_Or(m_Value(bits), m_SpecificInt(0x40'0000)), rounded)) ||
      !match(bits, m_BitCast(m_Value(real))) || !real->getType()->isFloatTy())
    return nullptr;
  const auto size = m_CombineOr(m_And(m_Specific(bits), m_SpecificInt(0x7fff'ffff)),
                                m_BitCast(m_FAbs(m_Specific(real))));
  const bool tests_for_nan =
      match(is_nan, m_SpecificICmp(llvm::CmpInst::ICMP_UGT, size, m_SpecificInt(0x7f80'0000))) ||
      match(is_nan, m_SpecificFCmp(llvm::CmpInst::FCMP_UNO, m_Specific(real), m_AnyZeroFP()));
  const bool drops_lower_half = llvm::all_of(step.users(), [](const llvm::User* user) {
    return match(user, m_CombineOr(m_LShr(m_Value(), m_SpecificInt(16)),
                                   m_And(m_Value(), m_SpecificInt(0xffff'0000))));
  });
  return tests_for_nan && drops_lower_half ? real : nullptr;
}

llvm::Value* native_bfloat(llvm::IRBuilder<>& code, llvm::Instruction& step) {
  using namespace llvm::PatternMatch;
  if (llvm::Value* real = rounded_float(step)) {
    llvm::Value* bits =
        code.CreateBitCast(code.CreateFPTrunc(real, code.getBFloatTy()), code.getInt16Ty());
    return code.CreateShl(code.CreateZExt(bits, code.getInt32Ty()), 16);
  }
  llvm::Value* bits = nullptr;
  if (!step.getType()->isFloatTy() ||
      !match(&step, m_BitCast(m_Shl(m_ZExt(m_Value(bits)), m_SpecificInt(16)))) ||
      !bits->getType()->isIntegerTy(16))
    return nullptr;
  return code.CreateFPExt(code.CreateBitCast(bits, code.getBFloatTy()), step.getType());
}

} // namespace

void match_halves(kernel& subject, unsigned sm) {
  const auto rewrite = [&](const auto& replacement_of) {
    bool changed = false;
    for (llvm::Instruction& step : llvm::instructions(*subject.body)) {
      llvm::IRBuilder<> code(&step);
      llvm::Value* better = replacement_of(code, step);
      if (better) step.replaceAllUsesWith(better);
      changed |= better != nullptr;
    }
    if (changed) run(subject, "function(instcombine<no-verify-fixpoint>)");
    return changed;
  };
  rewrite(fused_halves);
  rewrite(half_maths);
  const auto quiets_a_nan = [](const llvm::Instruction& step) {
    using namespace llvm::PatternMatch;
    return match(&step, m_Or(m_BitCast(m_Value()), m_SpecificInt(0x40'0000)));
  };
  if (llvm::any_of(llvm::instructions(*subject.body), quiets_a_nan))
    run(subject, "function(speculative-execution,simplifycfg)");
  // A value that has just been rounded is then extended again.
  if (sm >= 80 && rewrite(native_bfloat)) rewrite(native_bfloat);
}

void pair_halves(kernel& subject) {
  const auto is_narrow_arithmetic = [](const llvm::Instruction& step) {
    return step.getType()->is16bitFPTy() &&
           llvm::isa<llvm::BinaryOperator, llvm::IntrinsicInst>(step);
  };
  if (llvm::count_if(llvm::instructions(*subject.body), is_narrow_arithmetic) >= 2)
    run(subject, "function(slp-vectorizer,instcombine<no-verify-fixpoint>)");
}

} // namespace falx::jit::ptx
