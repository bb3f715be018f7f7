#include "jit/spmd/lockstep.hpp"

namespace falx::jit::spmd {

using namespace llvm;

lockstep::lockstep(const control_flow& flow, const divergence& shapes)
    : flow_(flow), facts_(flow.steps().size()) {
  for (unsigned step = 0; step < facts_.size(); ++step) {
    facts& here = facts_[step];
    const BasicBlock* block = flow.steps()[step].block;
    here.source = block && step != 0 ? find_source(step, shapes) : step;
    here.may_be_empty =
        (here.may_be_empty || here.deferred) && here.source == step && !here.waiting.empty();
    if (here.may_be_empty) send(step, {});
    if (!block) continue;

    // Lanes that left in an earlier iteration wait at the exits.
    if (const Loop* loop = flow.loops().getLoopFor(block);
        loop && loop->getHeader() == block && shapes.is_divergent(loop)) {
      SmallVector<BasicBlock*> exits;
      loop->getUniqueExitBlocks(exits);
      for (const BasicBlock* exit : exits) {
        here.waiting.insert(flow.position(exit));
        facts_[flow.position(exit)].deferred = true;
      }
    }

    SmallVector<unsigned, 2> destinations;
    for (const BasicBlock* successor : successors(block))
      destinations.push_back(flow.destination(block, successor));
    if (shapes.splits(block)) send(step, destinations);
    for (const unsigned destination : destinations) {
      if (shapes.splits(block))
        facts_[destination].may_be_empty = true;
      else
        send(step, destination);
    }
  }
}

unsigned lockstep::next(unsigned from, ArrayRef<unsigned> destinations) const {
  const std::set<unsigned>& waiting = facts_[from].waiting;
  unsigned first = waiting.empty() ? facts_.size() : *waiting.begin();
  for (const unsigned destination : destinations) first = std::min(first, destination);
  return first;
}

void lockstep::send(unsigned from, ArrayRef<unsigned> destinations) {
  const unsigned first = next(from, destinations);
  for (const unsigned other : concat<const unsigned>(facts_[from].waiting, destinations)) {
    if (other == first) continue;
    facts_[first].waiting.insert(other);
    facts_[other].deferred = true;
  }
}

unsigned lockstep::find_source(unsigned step, const divergence& shapes) const {
  const BasicBlock* block = flow_.steps()[step].block;
  const BasicBlock* leader = flow_.leader(block);
  const unsigned from_leader = facts_[flow_.position(leader)].source;
  if (flow_.loops().isLoopHeader(block))
    return shapes.is_divergent(flow_.loops().getLoopFor(block)) ? step : from_leader;

  const bool handed_on =
      !facts_[step].deferred && all_of(predecessors(block), [&](const BasicBlock* before) {
        return !shapes.splits(before) && facts_[flow_.position(before)].source == from_leader;
      });
  return handed_on || all_reach(leader, step) ? from_leader : step;
}

bool lockstep::all_reach(const BasicBlock* from, unsigned step) const {
  SmallVector<const BasicBlock*> work{from};
  SmallPtrSet<const BasicBlock*, 16> seen;
  while (!work.empty()) {
    const BasicBlock* block = work.pop_back_val();
    for (const BasicBlock* successor : successors(block)) {
      const unsigned reached = flow_.destination(block, successor);
      if (reached > step) return false;
      if (reached < step && flow_.steps()[reached].block && seen.insert(successor).second)
        work.push_back(successor);
    }
  }
  return true;
}

unsigned lockstep::end_of_dominated(unsigned step) const {
  const BasicBlock* top = flow_.steps()[step].block;
  const Loop* around = flow_.loops().getLoopFor(top);
  unsigned end = step + 1;
  for (; end < facts_.size(); ++end) {
    const auto [block, loop] = flow_.steps()[end];
    if (block ? !flow_.dominators().dominates(top, block) : loop == around) break;
  }
  return end;
}

} // namespace falx::jit::spmd
