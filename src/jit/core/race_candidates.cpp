// tile[i] = x;           A candidate: two work-items may have the same i.
// barrier();
// y = tile[j];           None: nothing writes local memory until the next barrier.
// barrier();
// atomic_add(tile[k]);   None: only atomics meet.
#include "jit/core/race_candidates.hpp"

#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::jit {

using namespace llvm;

namespace {

bool may_synchronise_by_atomics(Function& body) {
  const bool fenced = any_of(instructions(body), IsaPred<FenceInst>);
  return any_of(instructions(body), [&](const Instruction& access) {
    if (!access.isAtomic() || access.use_empty()) return false;
    const auto* swap = dyn_cast<AtomicCmpXchgInst>(&access);
    const auto* update = dyn_cast<AtomicRMWInst>(&access);
    return fenced || isAcquireOrStronger(swap     ? swap->getMergedOrdering()
                                         : update ? update->getOrdering()
                                                  : cast<LoadInst>(access).getOrdering());
  });
}

/// What a work-item may run from `start` on, until it reaches a barrier of its group.
SmallVector<Instruction*> interval_from(Instruction& start) {
  SmallVector<Instruction*> reached;
  SmallVector<Instruction*> pending{&start};
  SmallPtrSet<const BasicBlock*, 16> entered;
  while (!pending.empty())
    for (Instruction* step = pending.pop_back_val(); step && builtin_of(*step) != builtin::barrier;
         step = step->getNextNode()) {
      reached.push_back(step);
      if (!step->isTerminator()) continue;
      for (BasicBlock* next : successors(step))
        if (entered.insert(next).second) pending.push_back(&next->front());
    }
  return reached;
}

} // namespace

DenseSet<const Instruction*> race_candidates(kernel& subject) {
  Function& body = *subject.body;
  if ((calls_to(body, builtin::local_base).empty() &&
       calls_to(body, builtin::local_allocate).empty()) ||
      may_synchronise_by_atomics(body))
    return {};

  SmallVector<Instruction*> starts{&body.getEntryBlock().front()};
  for (CallInst* barrier : calls_to(body, builtin::barrier))
    starts.push_back(barrier->getNextNode());

  const accesses& known = accesses_of(subject);
  DenseSet<const Instruction*> candidates;
  for (Instruction* start : starts) {
    SmallVector<const Instruction*> met;
    bool has_write = false;
    bool has_plain_access = false;
    for (Instruction* step : interval_from(*start))
      for (const access& each : known.of(*step)) {
        if (!each.may_be_in({origin::place::local, origin::place::unknown})) continue;
        met.push_back(step);
        has_write |= each.writes;
        has_plain_access |= !step->isAtomic();
      }
    if (has_write && has_plain_access) candidates.insert_range(met);
  }
  return candidates;
}

} // namespace falx::jit
