#include "jit/spmd/control_flow.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace falx::jit::spmd {

using namespace llvm;

namespace {

void unify_exits(Function& function) {
  SmallVector<BasicBlock*> exits;
  for (BasicBlock& block : function)
    if (succ_empty(&block)) exits.push_back(&block);
  if (exits.empty() || (exits.size() == 1 && isa<ReturnInst>(exits[0]->getTerminator()))) return;

  BasicBlock* only = BasicBlock::Create(function.getContext(), "return", &function);
  ReturnInst::Create(function.getContext(), only);
  for (BasicBlock* block : exits) {
    block->getTerminator()->eraseFromParent();
    BranchInst::Create(only, block);
  }
}

} // namespace

control_flow::control_flow(Function& function, form wanted)
    : function_(function), is_canonical_(wanted == form::canonical) {
  if (is_canonical_) {
    removeUnreachableBlocks(function);
    unify_exits(function);
  }
  dominators_.recalculate(function);
  loops_.analyze(dominators_);
  if (has_irregular_cycle()) return;
  if (is_canonical_) {
    for (Loop* loop : to_vector(loops_))
      simplifyLoop(loop, &dominators_, &loops_, nullptr, nullptr, nullptr, false);
    for (Loop* loop : loops_) formLCSSARecursively(*loop, dominators_, &loops_, nullptr);
  }
  place_blocks();
}

bool control_flow::has_irregular_cycle() const {
  ReversePostOrderTraversal<const Function*> order(&function_);
  return containsIrreducibleCFG<const BasicBlock*>(order, loops_) ||
         any_of(loops_.getLoopsInPreorder(), [](Loop* loop) { return loop->hasNoExitBlocks(); });
}

void control_flow::place_blocks() {
  // What follows a block, or the end of a loop, directly.
  DenseMap<const void*, SmallVector<BasicBlock*>> followers;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_)) {
    if (block->isEntryBlock()) continue;
    BasicBlock* dominator = dominators_.getNode(block)->getIDom()->getBlock();
    const void* after = dominator;
    for (Loop* loop = loops_.getLoopFor(dominator); loop && !loop->contains(block);
         loop = loop->getParentLoop())
      after = loop;
    followers[after].push_back(block);
  }

  std::vector<step> stack{{.block = &function_.getEntryBlock()}};
  while (!stack.empty()) {
    const step next = stack.back();
    stack.pop_back();
    const void* key = next.block ? static_cast<const void*>(next.block) : next.repeats;
    positions_[key] = steps_.size();
    steps_.push_back(next);
    if (next.block && loops_.isLoopHeader(next.block))
      stack.push_back({.repeats = loops_.getLoopFor(next.block)});
    for (BasicBlock* follower : reverse(followers[key])) stack.push_back({.block = follower});
  }
}

unsigned control_flow::destination(const BasicBlock* from, const BasicBlock* to) const {
  const Loop* loop = loops_.getLoopFor(to);
  return loop && loop->getHeader() == to && loop->contains(from) ? end_of(loop) : position(to);
}

BasicBlock* control_flow::leader(const BasicBlock* block) const {
  for (auto* node = dominators_.getNode(block)->getIDom(); node; node = node->getIDom()) {
    const Loop* loop = loops_.getLoopFor(node->getBlock());
    if (!loop || loop->contains(block)) return node->getBlock();
  }
  return nullptr;
}

} // namespace falx::jit::spmd
