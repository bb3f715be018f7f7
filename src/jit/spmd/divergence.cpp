#include "jit/spmd/divergence.hpp"

#include <llvm/IR/Instructions.h>

#include <map>

namespace falx::jit::spmd {

using namespace llvm;

divergence::divergence(const control_flow& flow, unsigned lanes, seeds seed, const block_set* scope)
    : flow_(flow), scope_(scope) {
  for (const Argument& argument : flow.function().args())
    shapes_[&argument] = seed(argument, *this).value_or(shape::uniform());

  // Shapes start unknown and only ever get worse, so this ends.
  for (bool changed = true; changed;) {
    changed = false;
    for (const step& next : flow.steps())
      if (next.block) changed |= update(*next.block, lanes, seed);
  }
}

shape divergence::of(const Value* value) const {
  return isa<Instruction, Argument>(value) ? shapes_.lookup(value) : shape::uniform();
}

bool divergence::has_parted(const Use& use) const {
  const auto* source = dyn_cast<Instruction>(use.get());
  if (flow_.is_canonical() || !source) return false;
  for (const Loop* loop = flow_.loops().getLoopFor(source->getParent());
       loop && !loop->contains(cast<Instruction>(use.getUser())); loop = loop->getParentLoop())
    if (is_divergent(loop)) return true;
  return false;
}

shape divergence::compute(const Instruction& value, unsigned lanes, seeds seed) const {
  if (any_of(value.operands(), [&](const Use& use) { return has_parted(use); }))
    return shape::varying();
  const auto* phi = dyn_cast<PHINode>(&value);
  if (!phi) {
    if (const std::optional<shape> given = seed(value, *this)) return *given;
    return derive_shape(value, lanes, [this](const Value* operand) { return of(operand); });
  }
  if (joins(phi->getParent())) return shape::varying();
  shape merged;
  for (const Value* incoming : phi->incoming_values()) merged = either(merged, of(incoming));
  return merged;
}

bool divergence::update(const BasicBlock& block, unsigned lanes, seeds seed) {
  bool changed = false;
  for (const Instruction& value : block) {
    if (value.getType()->isVoidTy()) continue;
    const shape before = of(&value);
    if (before.is_varying()) continue;
    const shape after = either(before, compute(value, lanes, seed));
    changed |= after != before;
    shapes_[&value] = after;
  }
  const Instruction* exit = block.getTerminator();
  if (exit->getNumSuccessors() > 1 && !at(exit->getOperandUse(0)).is_uniform() &&
      splits_.insert(&block).second) {
    follow_split(block);
    changed = true;
  }
  return changed;
}

// Follows the ways out of `origin` in order until one step is all that is left ahead. Each step
// ahead is labelled with the way that reaches it, and two ways that meet make a join.
void divergence::follow_split(const BasicBlock& origin) {
  std::map<unsigned, unsigned> ahead;
  const auto reach = [&](unsigned position, unsigned label) {
    const auto [entry, is_first] = ahead.try_emplace(position, label);
    if (is_first || entry->second == label) return;
    entry->second = position;
    // Two ways meet at the end of an iteration only if the loop has several latches.
    const auto [block, loop] = flow_.steps()[position];
    joins_.insert(block ? block : loop->getHeader());
  };
  for (const BasicBlock* successor : successors(&origin)) {
    const unsigned position = flow_.destination(&origin, successor);
    if (is_in_scope(successor)) reach(position, position);
  }

  while (ahead.size() > 1) {
    const auto [position, label] = *ahead.begin();
    ahead.erase(ahead.begin());
    const auto [block, loop] = flow_.steps()[position];
    if (block) {
      partial_.insert(block);
      for (const BasicBlock* successor : successors(block))
        if (is_in_scope(successor)) reach(flow_.destination(block, successor), label);
    } else if (loop->contains(&origin)) {
      // Some go round again while others have left.
      loops_.insert(loop);
      partial_.insert_range(loop->blocks());
      // Unless the flow is canonical, an exit may be the back edge of a loop around this one.
      SmallVector<Loop::Edge> exits;
      loop->getExitEdges(exits);
      for (const auto& [from, exit] : exits) {
        if (!is_in_scope(exit)) continue;
        joins_.insert(exit);
        ahead[flow_.destination(from, exit)] = flow_.destination(from, exit);
      }
    }
  }
}

} // namespace falx::jit::spmd
