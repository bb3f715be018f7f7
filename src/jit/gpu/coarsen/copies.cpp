// With two copies, where %i differs between them and %k does not:
//
// Before:  %a = load (%p + %i)          After:  %a = load (%p + %i)
//          %b = load (%q + %k)                  %a.1 = load (%p + %i.1)
//          if (%a > %b) store ...               %b = load (%q + %k)
//                                               if (%a > %b) store ...
//                                               if (%a.1 > %b) store ...
#include "jit/gpu/coarsen/copies.hpp"

#include "jit/core/builtins.hpp"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::jit::gpu::coarsen {
namespace {

bool is_exchange(const llvm::Value& value) {
  const auto which = builtin_of(value);
  return which && effect_of(*which) == builtin_effect::exchange;
}

bool needs_others(const llvm::Instruction& instruction) {
  const auto which = builtin_of(instruction);
  return which && effect_of(*which) != builtin_effect::pure;
}

void collect_blocks(region& part) {
  part.blocks.clear();
  const auto add_successors = [&](llvm::BasicBlock* block) {
    for (llvm::BasicBlock* next : llvm::successors(block))
      if (next != part.exit) part.blocks.insert(next);
  };
  add_successors(part.entry);
  for (std::size_t index = 0; index < part.blocks.size(); ++index)
    add_successors(part.blocks[index]);
}

bool has_one_way_in(const region& part) {
  return !part.blocks.contains(part.entry) &&
         llvm::all_of(part.blocks, [&](llvm::BasicBlock* block) {
           return llvm::all_of(llvm::predecessors(block), [&](llvm::BasicBlock* before) {
             return before == part.entry || part.blocks.contains(before);
           });
         });
}

/// The smallest region that holds the branch at the end of `split`.
std::optional<region> region_around(llvm::BasicBlock* split, const llvm::DominatorTree& dominators,
                                    const llvm::PostDominatorTree& post_dominators) {
  const auto after = [&](llvm::BasicBlock* block) {
    return post_dominators[block]->getIDom()->getBlock();
  };
  region part{split, after(split)};
  for (collect_blocks(part); !has_one_way_in(part); collect_blocks(part)) {
    const auto* earlier = dominators[part.entry]->getIDom();
    if (!earlier) return std::nullopt;
    part.entry = earlier->getBlock();
    part.exit = post_dominators.findNearestCommonDominator(part.exit, after(part.entry));
  }
  if (part.entry != split && !part.blocks.contains(split)) return std::nullopt;
  return part;
}

} // namespace

copies::copies(llvm::Function& function, llvm::Instruction& number, unsigned count)
    : number_(number), count_(count), flow_(function), clones_(count) {
  if (!flow_.regular()) return;
  differences_.emplace(
      flow_, count,
      [&](const llvm::Value& value, const spmd::divergence& known) -> std::optional<spmd::shape> {
        if (&value == &number) return spmd::shape::lane();
        if (!is_exchange(value)) return std::nullopt;
        const bool same =
            llvm::all_of(llvm::cast<llvm::CallInst>(value).args(),
                         [&](const llvm::Value* each) { return known.of(each).is_uniform(); });
        return same ? spmd::shape::uniform() : spmd::shape::varying();
      });
  can_interleave_ = find_regions();
}

bool copies::find_regions() {
  const llvm::PostDominatorTree post_dominators(flow_.function());
  for (const spmd::step& step : flow_.steps()) {
    if (!step.block || !differences_->splits(step.block) || is_in_region(step.block)) continue;
    auto part = region_around(step.block, flow_.dominators(), post_dominators);
    if (!part) return false;
    std::erase_if(regions_, [&](const region& inner) {
      return inner.entry == part->entry || part->blocks.contains(inner.entry);
    });
    in_regions_.insert_range(part->blocks);
    regions_.push_back(std::move(*part));
  }

  // Regions that overlap, and yet neither holds the other, cannot each be repeated.
  std::size_t blocks = 0;
  for (const region& part : regions_) {
    blocks += part.blocks.size();
    if (is_in_region(part.entry) || is_in_region(part.exit)) return false;
  }
  return blocks == in_regions_.size() &&
         llvm::none_of(in_regions_, [](const llvm::BasicBlock* block) {
           return llvm::any_of(*block, needs_others);
         });
}

bool copies::is_shared(const llvm::Instruction& instruction) const {
  if (is_in_region(instruction.getParent())) return false;
  if (!instruction.getType()->isVoidTy()) return differences_->of(&instruction).is_uniform();
  // Doing a store twice, with the same operands, is as doing it once.
  return llvm::all_of(instruction.operands(),
                      [&](const llvm::Value* each) { return differences_->of(each).is_uniform(); });
}

std::optional<std::int64_t> copies::stride_of(const llvm::Value* value) const {
  const spmd::shape form = differences_->of(value);
  return form.is_linear() ? std::optional(form.stride) : std::nullopt;
}

llvm::Value* copies::copy_of(llvm::Value* original, unsigned number) const {
  return clones_[number].lookup_or(original, original);
}

/// Gives the region a first and a last block of its own, with one edge in and one edge out.
void copies::isolate(region& part) {
  llvm::BasicBlock* first = part.entry->splitBasicBlock(part.entry->getTerminator());
  part.blocks.insert(first);
  llvm::SmallSetVector<llvm::BasicBlock*, 4> leaving;
  for (llvm::BasicBlock* before : llvm::predecessors(part.exit))
    if (part.blocks.contains(before)) leaving.insert(before);
  part.blocks.insert(llvm::SplitBlockPredecessors(part.exit, leaving.getArrayRef(), ".joined"));
}

void copies::replicate_region(const region& part) {
  llvm::BasicBlock* first = part.entry->getSingleSuccessor();
  llvm::BasicBlock* last = part.blocks.back();
  // The exit's phis may not name a block that gets copies.
  llvm::BasicBlock* done = last->splitBasicBlock(last->getTerminator());
  for (unsigned number = 1; number < count_; ++number) {
    for (llvm::BasicBlock* block : part.blocks) {
      auto* twin =
          llvm::BasicBlock::Create(block->getContext(), block->getName(), block->getParent(), done);
      clones_[number][block] = twin;
      for (llvm::Instruction& instruction : *block) {
        llvm::Instruction* clone = instruction.clone();
        clone->insertInto(twin, twin->end());
        clones_[number][&instruction] = clone;
      }
    }
  }
  for (unsigned number = 0; number + 1 < count_; ++number)
    llvm::cast<llvm::BasicBlock>(copy_of(last, number))
        ->getTerminator()
        ->setSuccessor(0, llvm::cast<llvm::BasicBlock>(copy_of(first, number + 1)));
}

void copies::replicate() {
  std::vector<llvm::Instruction*> differing;
  for (llvm::BasicBlock& block : flow_.function())
    for (llvm::Instruction& instruction : block)
      if (!is_in_region(&block) && !instruction.isTerminator() && !is_shared(instruction))
        differing.push_back(&instruction);

  for (region& part : regions_) isolate(part);
  for (const region& part : regions_) replicate_region(part);
  for (llvm::Instruction* instruction : differing) {
    for (unsigned number = count_ - 1; number > 0; --number) {
      llvm::Instruction* clone = instruction->clone();
      clone->insertAfter(instruction->getIterator());
      clones_[number][instruction] = clone;
    }
  }

  for (unsigned number = 1; number < count_; ++number) {
    llvm::cast<llvm::Instruction>(copy_of(&number_, number))
        ->setOperand(0, llvm::ConstantInt::get(number_.getType(), number));
    for (const auto& [original, twin] : clones_[number]) {
      auto* clone = llvm::dyn_cast<llvm::Instruction>(twin);
      if (!clone) continue;
      for (llvm::Use& operand : clone->operands()) operand = copy_of(operand, number);
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(clone))
        for (unsigned index = 0; index < phi->getNumIncomingValues(); ++index)
          phi->setIncomingBlock(
              index, llvm::cast<llvm::BasicBlock>(copy_of(phi->getIncomingBlock(index), number)));
    }
  }
}

} // namespace falx::jit::gpu::coarsen
