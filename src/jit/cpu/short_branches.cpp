// Where lanes part, a vector tests for an empty side, and the CPU often guesses that test wrongly.
//
// Before:  if (%y == 1) %n2 = add %n, 1         After:  %n2 = add %n, 1
//          phi [%n2], [%n]                              select (%y == 1), %n2, %n
//          if (%c) store %a, %p                         store (select %c, %a, %b), %p
//          else    store %b, %p
#include "jit/core/analyses.hpp"
#include "jit/cpu/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// About what a wrong guess costs, in vector instructions.
constexpr unsigned longest_side = 12;

bool is_cheap_anywhere(const Instruction& step) {
  const bool is_slow = step.isIntDivRem() || step.getOpcode() == Instruction::FDiv ||
                       step.getOpcode() == Instruction::FRem;
  const auto* site = dyn_cast<CallInst>(&step);
  return !is_slow && !isa<PHINode>(step) && !step.mayReadOrWriteMemory() &&
         isSafeToSpeculativelyExecute(&step) &&
         (!site || isa<MinMaxIntrinsic>(site) ||
          is_contained({Intrinsic::fabs, Intrinsic::fma, Intrinsic::fmuladd, Intrinsic::minnum,
                        Intrinsic::maxnum, Intrinsic::abs},
                       site->getIntrinsicID()));
}

/// Where a side of a branch leads, if it is short enough to run always. Else the side itself.
BasicBlock* end_of_side(BasicBlock* side) {
  const bool is_short = side->getSinglePredecessor() && side->getSingleSuccessor() &&
                        side->size() <= longest_side + 1 &&
                        all_of(drop_end(*side), is_cheap_anywhere);
  return is_short ? side->getSingleSuccessor() : side;
}

void flatten(BranchInst& branch) {
  BasicBlock* const top = branch.getParent();
  std::array sides{branch.getSuccessor(0), branch.getSuccessor(1)};
  BasicBlock* const join = end_of_side(sides[0]) == sides[1] ? sides[1] : end_of_side(sides[0]);
  const bool meets = sides[0] != sides[1] && (join == sides[1] || join == end_of_side(sides[1]));
  if (!meets) return;

  for (BasicBlock*& side : sides) {
    if (side == join) side = top;
    while (side != top && side->size() > 1) {
      side->front().dropUBImplyingAttrsAndMetadata();
      side->front().moveBefore(branch.getIterator());
    }
  }
  IRBuilder<> builder(&branch);
  for (PHINode& phi : join->phis()) {
    const auto [first, second] =
        std::pair{phi.getIncomingValueForBlock(sides[0]), phi.getIncomingValueForBlock(sides[1])};
    Value* either =
        first == second ? first : builder.CreateSelect(branch.getCondition(), first, second);
    if (is_contained(sides, top))
      phi.setIncomingValueForBlock(top, either);
    else
      phi.addIncoming(either, top);
  }
  builder.CreateBr(join);
  branch.eraseFromParent();
  for (BasicBlock* side : sides)
    if (side != top) DeleteDeadBlock(side, nullptr, true);
}

} // namespace

void flatten_short_branches(kernel& subject) {
  if (subject.plan.lanes == 1 || subject.is_draft || subject.body->size() == 1) return;
  run(subject, "function(mldst-motion<split-footer-bb>)");
  const spmd::divergence* shapes = divergence_of(subject, 0);
  if (!shapes) return;
  // Inner branches go first, and may leave a side that is short.
  SmallVector<BranchInst*> splits;
  for (const spmd::step& next : reverse(flow_of(subject).steps()))
    if (next.block && shapes->splits(next.block))
      if (auto* branch = dyn_cast<BranchInst>(next.block->getTerminator()))
        splits.push_back(branch);
  for (BranchInst* branch : splits) flatten(*branch);
}

} // namespace falx::jit::cpu
