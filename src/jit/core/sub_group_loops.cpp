// Reductions through local memory often leave out the barrier before their first step, since lanes
// in lockstep seem not to need it. But a CPU may run them one at a time, a GPU's may part, and LLVM
// may move the load above the store.
//
// Before:  tile[i] = x;                          After:  tile[i] = x; sub_group_barrier();
//          for (...) {                                   for (...) {
//            tile[i] += tile[i + step];                    tile[i] += tile[i + step];
//            sub_group_barrier(); }                        sub_group_barrier(); }
#include "abi/launch.hpp"
#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/checks.hpp"
#include "jit/core/passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::jit {

void enter_sub_group_loops_together(kernel& subject) {
  if (is_checked(subject) || calls_to(*subject.body, builtin::sub_group_barrier).empty()) return;
  run(subject, "function(loop(loop-rotate))");
  const auto& later =
      analyses_of(subject).getResult<llvm::PostDominatorTreeAnalysis>(*subject.body);
  llvm::SmallSetVector<llvm::Instruction*, 4> places;
  for (llvm::CallInst* barrier : calls_to(*subject.body, builtin::sub_group_barrier)) {
    llvm::BasicBlock* const own = barrier->getParent();
    const llvm::Loop* loop = loops_of(subject).getLoopFor(own);
    if (!loop || !loop->getLoopPreheader()) continue;
    // Whoever comes to such a block comes to the barrier, so the whole sub-group does.
    llvm::BasicBlock* top = own;
    while (top != loop->getHeader()) {
      llvm::BasicBlock* above = dominators_of(subject)[top]->getIDom()->getBlock();
      if (!later.dominates(own, above)) break;
      top = above;
    }
    // A loop that tests first has no such block before it, so each iteration gets the barrier.
    if (top == loop->getHeader())
      places.insert(loop->getLoopPreheader()->getTerminator());
    else if (loops_of(subject).getLoopFor(top) == loop && top->getSinglePredecessor() &&
             loop->isLoopExiting(top->getSinglePredecessor()))
      places.insert(&*top->getFirstInsertionPt());
  }
  if (!places.empty()) subject.traits.launch_flags |= abi::may_read_past_local_memory;
  for (llvm::Instruction* place : places) {
    llvm::IRBuilder<> code(place);
    call(code, builtin::sub_group_barrier);
  }
}

} // namespace falx::jit
