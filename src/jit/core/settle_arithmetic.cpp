// -ffast-math lets a compiler round as it likes, and LLVM would like something else for each plan
// and each set of facts. This takes the liberties that pay, once, and then withdraws the licence.
//
// Before:  %p = fmul fast float %a, %b       After:  %s = call @llvm.fma(%a, %b, %c)
//          %s = fadd fast float %p, %c               %r = call @__falx_math_native_divide(1.0, %d)
//          %q = fdiv fast float %s, %d               %q = fmul float %s, %r
#include "jit/core/maths.hpp"
#include "jit/core/origins.hpp"
#include "jit/core/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::jit {
namespace {

class approximator {
public:
  explicit approximator(llvm::Instruction& step) : step_(step), code_(&step) {}

  /// Null if the instruction stays.
  llvm::Value* replacement() {
    if (step_.getOpcode() == llvm::Instruction::FDiv) return quotient();
    if (!step_.getType()->isFloatTy() || !step_.hasApproxFunc()) return nullptr;
    if (llvm::Value* square = root_operand(&step_)) return native("sqrt", {square});
    const std::string_view name = maths_name(step_).value_or("");
    if (name.empty()) return nullptr;
    return name == "powf" ? power(step_.getOperand(0), step_.getOperand(1))
                          : approximate_maths(code_, name, step_.getOperand(0));
  }

private:
  static llvm::Value* root_operand(llvm::Value* value) {
    using namespace llvm::PatternMatch;
    llvm::Value* square = nullptr;
    const bool is_root = match(value, m_Sqrt(m_Value(square)));
    return is_root && llvm::cast<llvm::Instruction>(value)->hasApproxFunc() ? square : nullptr;
  }

  llvm::Value* real(double value) { return llvm::ConstantFP::get(step_.getType(), value); }
  llvm::Value* times(llvm::Value* x, double factor) { return code_.CreateFMul(x, real(factor)); }
  llvm::Value* inverse(llvm::Value* x) { return native("divide", {real(1), x}); }

  llvm::Value* native(std::string_view name, llvm::ArrayRef<llvm::Value*> arguments) {
    return call_maths(code_, concat("native_", name), arguments);
  }

  /// The reciprocal is a value of its own, which divisions share and loops hoist.
  llvm::Value* quotient() {
    if (!step_.hasAllowReciprocal()) return nullptr;
    llvm::Value* divisor = step_.getOperand(1);
    llvm::Value* factor = nullptr;
    if (step_.getType()->isFloatTy() && step_.hasApproxFunc() &&
        !llvm::isa<llvm::Constant>(divisor)) {
      llvm::Value* square = root_operand(divisor);
      factor = square ? native("rsqrt", {square}) : inverse(divisor);
    } else if (const auto* known = llvm::dyn_cast<llvm::ConstantFP>(divisor);
               known ? known->getValue().isNormal()
                     : !closure_terms(*divisor, *step_.getFunction()).empty()) {
      factor = code_.CreateFDiv(real(1), divisor);
    }
    if (!factor || step_.getOperand(0) == real(1)) return factor;
    return code_.CreateFMulFMF(step_.getOperand(0), factor, &step_);
  }

  /// Unlike CUDA's __powf, it allows a negative base and zero to the power of zero.
  llvm::Value* power(llvm::Value* base, llvm::Value* exponent) {
    llvm::Value* size = code_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, base);
    size = native("exp2", {code_.CreateFMul(exponent, native("log2", {size}))});
    size = code_.CreateSelect(code_.CreateFCmpOEQ(exponent, real(0)), real(1), size);
    llvm::Value* half = times(exponent, 0.5);
    llvm::Value* is_odd =
        code_.CreateFCmpONE(half, code_.CreateUnaryIntrinsic(llvm::Intrinsic::trunc, half));
    return code_.CreateSelect(code_.CreateAnd(code_.CreateFCmpOLT(base, real(0)), is_odd),
                              code_.CreateFNeg(size), size);
  }

  llvm::Instruction& step_;
  llvm::IRBuilder<> code_;
};

/// Null unless the instruction adds or subtracts a product, and both allow it.
llvm::Value* contracted(llvm::Instruction& sum) {
  const bool subtracts = sum.getOpcode() == llvm::Instruction::FSub;
  if ((!subtracts && sum.getOpcode() != llvm::Instruction::FAdd) || !sum.hasAllowContract())
    return nullptr;
  const auto product_at = [&](unsigned side) -> llvm::Instruction* {
    auto* term = llvm::dyn_cast<llvm::Instruction>(sum.getOperand(side));
    return term && term->getOpcode() == llvm::Instruction::FMul && term->hasAllowContract()
               ? term
               : nullptr;
  };
  // A product with no other use is saved altogether.
  const unsigned side = !product_at(0) || (product_at(1) && !product_at(0)->hasOneUse() &&
                                           product_at(1)->hasOneUse());
  const llvm::Instruction* product = product_at(side);
  if (!product) return nullptr;
  llvm::IRBuilder<> code(&sum);
  std::array terms{product->getOperand(0), sum.getOperand(1 - side)};
  if (subtracts) terms[1 - side] = code.CreateFNeg(terms[1 - side]);
  return code.CreateFMA(terms[0], product->getOperand(1), terms[1]);
}

} // namespace

void settle_arithmetic(kernel& subject) {
  if (!subject.model.gpu) return;
  subject.approximates_maths =
      llvm::all_of(llvm::instructions(*subject.body), [](const llvm::Instruction& step) {
        return !maths_name(step) || step.hasApproxFunc();
      });
  std::vector<llvm::WeakVH> relaxed;
  const auto rewrite = [&](const auto& replacement_of) {
    relaxed.clear();
    for (llvm::Instruction& step : llvm::instructions(*subject.body))
      if (llvm::isa<llvm::FPMathOperator>(step) && step.getFastMathFlags().any())
        relaxed.emplace_back(&step);
    // A user goes first, while its operands are still what the source made them.
    for (const llvm::WeakVH& each : llvm::reverse(relaxed))
      if (llvm::Value* better =
              each ? replacement_of(llvm::cast<llvm::Instruction>(*each)) : nullptr) {
        each->replaceAllUsesWith(better);
        llvm::RecursivelyDeleteTriviallyDeadInstructions(each);
      }
  };
  rewrite([](llvm::Instruction& step) { return approximator(step).replacement(); });
  rewrite(contracted);
  rewrite([](llvm::Instruction& step) -> llvm::Value* {
    step.copyFastMathFlags(llvm::FastMathFlags());
    return nullptr;
  });
}

} // namespace falx::jit
