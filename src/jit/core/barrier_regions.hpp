// The stretches of a kernel between barriers, and the values that pass from one to the next.
#pragma once

#include "jit/spmd/divergence.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

#include <vector>

namespace falx::jit::spmd {

/// How a value gets past a barrier.
enum class passage {
  recomputed, ///< It is cheap to work out again, from other values that pass.
  shared,     ///< It is the same for the whole work-group, so one copy serves.
  saved       ///< Each work-item keeps its own.
};

/// All that can run from the kernel's start, or from a barrier, before the next barrier. Regions
/// may overlap.
struct region {
  /// The call that it follows, alone in its block, or null for the first region.
  llvm::Instruction* barrier = nullptr;
  /// The first is its entry.
  llvm::SetVector<llvm::BasicBlock*> blocks;
  /// What it needs from earlier regions, other than allocas. A recomputed value follows its
  /// operands.
  llvm::SetVector<llvm::Instruction*> inputs;
};

class barrier_regions {
public:
  /// Splits the function's blocks at its barriers, of work-groups and of sub-groups. `varies` says
  /// which arguments and calls differ within a work-group. Memory behind an argument that is marked
  /// read-only is taken never to change.
  barrier_regions(llvm::Function&, llvm::function_ref<bool(const llvm::Value&)> varies);

  const std::vector<region>& regions() const { return regions_; }

  /// The index of the region that follows a barrier's block, or 0 for any other block.
  unsigned region_after(const llvm::BasicBlock* block) const { return after_.lookup(block); }

  /// Every barrier is for the work-group, and is proven to be reached by all of its work-items that
  /// have not ended, or by none. If not, no value is shared.
  bool in_step() const { return in_step_; }
  /// It is in step, but some work-items may end while others wait at a barrier.
  bool thins_out() const { return thins_out_; }

  passage passage_of(const llvm::Instruction* input) const { return passages_.at(input).kind; }

private:
  struct choice {
    passage kind;
    unsigned cost;
  };
  using uniformity = llvm::function_ref<bool(const llvm::Value*)>;

  void collect_blocks(region&, llvm::BasicBlock* entry) const;
  void find_inputs(llvm::Instruction&, uniformity);
  void add_input(region&, llvm::Instruction&, uniformity);
  choice choose(llvm::Instruction&, uniformity, unsigned depth = 0);

  std::vector<region> regions_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> after_;
  llvm::DenseMap<const llvm::Instruction*, choice> passages_;
  bool in_step_ = true;
  bool thins_out_ = false;
};

/// The blocks from which one of `goals` can be reached.
block_set blocks_before(llvm::ArrayRef<const llvm::BasicBlock*> goals);

} // namespace falx::jit::spmd
