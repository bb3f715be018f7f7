// An unsigned index such as `i - 1` wraps in the very lane that `if (i != 0)` switches off. That
// one lane would make a gather of the whole vector's access.
//
// Before:  if (%i != 0) %at = zext (add i32 %i, -1) to i64
// After:   if (%i != 0) %at = add (zext %i to i64), -1
#include "jit/core/analyses.hpp"
#include "jit/cpu/passes.hpp"

#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::jit::cpu {

using namespace llvm;

void unwrap_indices(kernel& subject) {
  using namespace PatternMatch;
  LazyValueInfo& ranges = analyses_of(subject).getResult<LazyValueAnalysis>(*subject.body);
  for (Instruction& step : instructions(*subject.body)) {
    Value* index = nullptr;
    const APInt* term = nullptr;
    const APInt* mask = nullptr;
    const auto sum = m_Add(m_Value(index), m_APInt(term));
    // InstCombine turns the extension into a mask where the index was cut from a wider one.
    if (!step.getType()->isIntegerTy() ||
        !(match(&step, m_ZExt(sum)) || match(&step, m_And(sum, m_LowBitMask(mask)))))
      continue;

    const unsigned wide = step.getType()->getIntegerBitWidth();
    const unsigned narrow = mask ? mask->countr_one() : term->getBitWidth();
    const APInt below = -term->trunc(narrow).sext(wide);
    if (!below.isStrictlyPositive()) continue;
    const ConstantRange known = ranges.getConstantRange(index, &step, false).zextOrTrunc(wide);
    if (known.getUnsignedMin().ult(below) || !known.getUnsignedMax().isIntN(narrow)) continue;

    IRBuilder<> builder(&step);
    step.replaceAllUsesWith(
        builder.CreateAdd(builder.CreateZExt(index, step.getType()), builder.getInt(-below)));
  }
}

} // namespace falx::jit::cpu
