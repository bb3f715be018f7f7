#include "jit/core/barrier_regions.hpp"

#include "jit/core/builtins.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::jit::spmd {

using namespace llvm;

namespace {

/// The most instructions that are worth running again to save a load and a store.
constexpr unsigned recompute_limit = 12;

bool is_barrier(const Instruction& instruction) {
  const std::optional<builtin> which = builtin_of(instruction);
  return which && effect_of(*which) == builtin_effect::barrier;
}

bool can_recompute(const Instruction& value) {
  if (const auto* load = dyn_cast<LoadInst>(&value)) {
    const auto* source = dyn_cast<Argument>(getUnderlyingObject(load->getPointerOperand()));
    return load->isSimple() && source && source->onlyReadsMemory();
  }
  if (value.isIntDivRem()) return isa<Constant>(value.getOperand(1));
  if (isa<BinaryOperator>(value)) return value.getType()->isIntOrIntVectorTy();
  if (const std::optional<builtin> which = builtin_of(value))
    return effect_of(*which) == builtin_effect::pure;
  return isa<CastInst, GetElementPtrInst, ICmpInst, SelectInst, InsertElementInst,
             ShuffleVectorInst>(value);
}

Instruction* as_input(Value* value) {
  return isa<AllocaInst>(value) ? nullptr : dyn_cast<Instruction>(value);
}

} // namespace

block_set blocks_before(ArrayRef<const BasicBlock*> goals) {
  block_set found;
  for (SmallVector<const BasicBlock*> work(goals); !work.empty();)
    if (const BasicBlock* block = work.pop_back_val(); found.insert(block).second)
      append_range(work, predecessors(block));
  return found;
}

barrier_regions::barrier_regions(Function& function, function_ref<bool(const Value&)> varies)
    : regions_(1) {
  for (Instruction& instruction : instructions(function))
    if (is_barrier(instruction)) regions_.push_back({.barrier = &instruction});
  for (const region& next : drop_begin(regions_)) {
    BasicBlock* block = next.barrier->getParent()->splitBasicBlock(next.barrier, "barrier");
    block->splitBasicBlock(next.barrier->getNextNode(), "region");
  }
  if (regions_.size() == 1) {
    collect_blocks(regions_[0], &function.getEntryBlock());
    return;
  }

  // This may delete unreachable barriers, or add blocks after them, so they are looked up again.
  const control_flow flow(function);
  regions_.resize(1);
  for (BasicBlock& block : function) {
    if (!is_barrier(block.front())) continue;
    after_[&block] = regions_.size();
    regions_.push_back({.barrier = &block.front()});
  }
  for (region& next : regions_)
    collect_blocks(next, next.barrier ? next.barrier->getParent()->getSingleSuccessor()
                                      : &function.getEntryBlock());

  SmallVector<const BasicBlock*> meetings;
  for (const region& next : drop_begin(regions_)) meetings.push_back(next.barrier->getParent());
  std::optional<divergence> shapes;
  const auto all_meet = [&](const block_set* scope) {
    const auto seed = [&](const Value& value, const divergence&) {
      return varies(value) ? std::optional(shape::varying()) : std::nullopt;
    };
    shapes.emplace(flow, 1, seed, scope);
    return none_of(meetings, [&](const BasicBlock* block) { return shapes->is_partial(block); });
  };
  in_step_ = flow.regular() && all_of(meetings, [](const BasicBlock* block) {
               return builtin_of(block->front()) == builtin::barrier;
             });
  if (in_step_ && !all_meet(nullptr)) {
    const block_set scope = blocks_before(meetings);
    in_step_ = thins_out_ = all_meet(&scope);
  }
  const auto is_uniform = [&](const Value* value) {
    return in_step_ && shapes->of(value).is_uniform();
  };
  for (Instruction& value : instructions(function))
    if (as_input(&value)) find_inputs(value, is_uniform);
}

void barrier_regions::collect_blocks(region& into, BasicBlock* entry) const {
  into.blocks.insert(entry);
  for (unsigned next = 0; next < into.blocks.size(); ++next)
    for (BasicBlock* successor : successors(into.blocks[next]))
      if (!region_after(successor)) into.blocks.insert(successor);
}

// Walks back from the uses to the definition, and notes each barrier on the way.
void barrier_regions::find_inputs(Instruction& value, uniformity is_uniform) {
  SmallPtrSet<const BasicBlock*, 16> seen{value.getParent()};
  SmallVector<const BasicBlock*> work;
  for (const Use& use : value.uses()) {
    const auto* phi = dyn_cast<PHINode>(use.getUser());
    work.push_back(phi ? phi->getIncomingBlock(use)
                       : cast<Instruction>(use.getUser())->getParent());
  }
  while (!work.empty()) {
    const BasicBlock* block = work.pop_back_val();
    if (!seen.insert(block).second) continue;
    if (const unsigned index = region_after(block)) add_input(regions_[index], value, is_uniform);
    append_range(work, predecessors(block));
  }
}

void barrier_regions::add_input(region& into, Instruction& value, uniformity is_uniform) {
  if (into.inputs.contains(&value)) return;
  if (choose(value, is_uniform).kind == passage::recomputed)
    for (Value* operand : value.operands())
      if (Instruction* input = as_input(operand)) add_input(into, *input, is_uniform);
  into.inputs.insert(&value);
}

barrier_regions::choice barrier_regions::choose(Instruction& value, uniformity is_uniform,
                                                unsigned depth) {
  if (const auto known = passages_.find(&value); known != passages_.end()) return known->second;
  bool recompute = depth <= recompute_limit && can_recompute(value);
  unsigned cost = 1;
  for (Value* operand : value.operands()) {
    Instruction* input = as_input(operand);
    if (!recompute || !input) continue;
    const choice made = choose(*input, is_uniform, depth + 1);
    cost += made.cost;
    recompute = made.kind != passage::saved && cost <= recompute_limit;
  }
  // Uniform values are soon hoisted out of the loop over work-items, and so count for little.
  const bool uniform = is_uniform(&value);
  const choice made = recompute ? choice{passage::recomputed, uniform ? 0 : cost}
                                : choice{uniform ? passage::shared : passage::saved, 0};
  return passages_[&value] = made;
}

} // namespace falx::jit::spmd
