// Before:  %q = udiv %i, %n           ; %n is an argument
// After:   %q = (%n is a power of two) ? %i >> cttz(%n) : udiv %i, %n
//
// A division takes some twenty instructions. A divisor that stays the same is compiled in. One that
// changes at each launch is mostly a stride of a sort, a scan or a transform, and so a power of
// two. All threads branch alike.
#include "jit/core/analyses.hpp"
#include "jit/core/origins.hpp"
#include "jit/gpu/passes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::jit::gpu {
namespace {

/// Independent divisions by one value that follow each other, as a coarsened kernel's copies do.
using division_run = llvm::SmallVector<llvm::Instruction*, 4>;

bool continues(const division_run& run, const llvm::Instruction& next) {
  return run.back()->getNextNode() == &next && run.back()->getOperand(1) == next.getOperand(1) &&
         !llvm::is_contained(run, next.getOperand(0));
}

/// The divisor must be a positive power of two.
llvm::Value* by_shifting(llvm::IRBuilder<>& code, const llvm::Instruction& division) {
  using enum llvm::Instruction::BinaryOps;
  llvm::Value* dividend = division.getOperand(0);
  llvm::Value* divisor = division.getOperand(1);
  llvm::Type* type = division.getType();
  llvm::Value* low_bits = code.CreateSub(divisor, llvm::ConstantInt::get(type, 1));
  llvm::Value* shift = code.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, low_bits);
  if (division.getOpcode() == UDiv) return code.CreateLShr(dividend, shift);
  if (division.getOpcode() == URem) return code.CreateAnd(dividend, low_bits);
  // A signed quotient rounds towards zero.
  llvm::Value* biased = code.CreateAdd(
      dividend,
      code.CreateAnd(code.CreateAShr(dividend, type->getIntegerBitWidth() - 1), low_bits));
  return division.getOpcode() == SDiv
             ? code.CreateAShr(biased, shift)
             : code.CreateSub(dividend, code.CreateAnd(biased, code.CreateNot(low_bits)));
}

void add_shortcut(const division_run& run) {
  llvm::IRBuilder<> code(run.front());
  llvm::Value* divisor = run.front()->getOperand(1);
  llvm::Value* one = llvm::ConstantInt::get(divisor->getType(), 1);
  llvm::Value* is_power = code.CreateAnd(
      code.CreateICmpEQ(code.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, divisor), one),
      code.CreateIsNotNeg(divisor));
  llvm::Instruction* quick = nullptr;
  llvm::Instruction* slow = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(is_power, run.front()->getIterator(), &quick, &slow);
  code.SetInsertPoint(quick);
  for (llvm::Instruction* division : run) {
    auto* result =
        llvm::PHINode::Create(division->getType(), 2, "", division->getParent()->begin());
    division->replaceAllUsesWith(result);
    division->moveBefore(slow->getIterator());
    result->addIncoming(by_shifting(code, *division), quick->getParent());
    result->addIncoming(division, slow->getParent());
  }
}

} // namespace

void shift_by_powers_of_two(kernel& subject) {
  llvm::Function& body = *subject.body;
  const llvm::LoopInfo& loops = loops_of(subject);
  std::vector<division_run> runs;
  for (llvm::BasicBlock& block : body) {
    if (loops.getLoopFor(&block)) continue;
    for (llvm::Instruction& step : block) {
      if (!step.isIntDivRem() || !step.getType()->isIntegerTy() ||
          closure_terms(*step.getOperand(1), body).empty())
        continue;
      if (runs.empty() || !continues(runs.back(), step)) runs.emplace_back();
      runs.back().push_back(&step);
    }
  }
  llvm::for_each(runs, add_shortcut);
}

} // namespace falx::jit::gpu
