// Which values and which control flow differ between work-items that start together: the lanes of
// a vector, say, or all those of a work-group.
#pragma once

#include "jit/spmd/control_flow.hpp"
#include "jit/spmd/shape.hpp"

#include <llvm/ADT/DenseSet.h>

#include <optional>

namespace falx::jit::spmd {

using block_set = llvm::DenseSet<const llvm::BasicBlock*>;

class divergence {
public:
  /// Gives the shape of an argument or instruction that the rules cannot know: an id, say. It may
  /// ask for the shapes of the instruction's operands.
  using seeds = llvm::function_ref<std::optional<shape>(const llvm::Value&, const divergence&)>;

  /// Without a seed, arguments are uniform and allocas vary. A plain load from a uniform address is
  /// uniform, as it is in a kernel without data races. `flow` must be regular. `lanes` matters only
  /// to strides. With `scope`, a work-item that leaves those blocks no longer counts, and what is
  /// said of other blocks means nothing. No way may lead back into them.
  divergence(const control_flow& flow, unsigned lanes, seeds, const block_set* scope = nullptr);

  shape of(const llvm::Value*) const;
  /// As its user sees the value. That differs only where the flow is not canonical.
  shape at(const llvm::Use& use) const { return has_parted(use) ? shape::varying() : of(use); }
  /// The value comes straight out of a loop that work-items leave at different times.
  bool has_parted(const llvm::Use&) const;

  /// Work-items may take different ways out of the block.
  bool splits(const llvm::BasicBlock* block) const { return splits_.contains(block); }
  /// Work-items may arrive by different edges, or from different iterations.
  bool joins(const llvm::BasicBlock* block) const { return joins_.contains(block); }
  /// Some work-items may run the block while others do not.
  bool is_partial(const llvm::BasicBlock* block) const { return partial_.contains(block); }
  /// Work-items may leave the loop at different times or places.
  bool is_divergent(const llvm::Loop* loop) const { return loops_.contains(loop); }

private:
  shape compute(const llvm::Instruction&, unsigned lanes, seeds) const;
  bool update(const llvm::BasicBlock&, unsigned lanes, seeds);
  void follow_split(const llvm::BasicBlock&);
  bool is_in_scope(const llvm::BasicBlock* block) const {
    return !scope_ || scope_->contains(block);
  }

  const control_flow& flow_;
  /// Only while it is being made.
  const block_set* scope_;
  llvm::DenseMap<const llvm::Value*, shape> shapes_;
  llvm::DenseSet<const llvm::BasicBlock*> splits_;
  llvm::DenseSet<const llvm::BasicBlock*> joins_;
  llvm::DenseSet<const llvm::BasicBlock*> partial_;
  llvm::DenseSet<const llvm::Loop*> loops_;
};

} // namespace falx::jit::spmd
