// A function's blocks in the order in which work-items that run in lockstep visit them.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <vector>

namespace falx::jit::spmd {

/// A block, or else the end of one iteration of a loop.
struct step {
  llvm::BasicBlock* block = nullptr;
  llvm::Loop* repeats = nullptr;
};

/// The order is topological, apart from back edges. Each loop is contiguous and ends with its own
/// step. So are the blocks that a block dominates within its loop.
class control_flow {
public:
  enum class form {
    /// The function is given one return, which `unreachable` also takes, and its loops are put in
    /// simplified and LCSSA form. Lockstep needs that.
    canonical,
    as_it_stands,
  };

  /// The blocks must not change afterwards.
  explicit control_flow(llvm::Function&, form = form::canonical);

  /// False if a cycle has several entries or no exit. There are no steps then.
  bool regular() const { return !steps_.empty(); }

  bool is_canonical() const { return is_canonical_; }

  llvm::Function& function() const { return function_; }
  const llvm::LoopInfo& loops() const { return loops_; }
  const llvm::DominatorTree& dominators() const { return dominators_; }
  /// For analyses that take these as mutable.
  llvm::LoopInfo& loops() { return loops_; }
  llvm::DominatorTree& dominators() { return dominators_; }
  const std::vector<step>& steps() const { return steps_; }
  unsigned position(const llvm::BasicBlock* block) const { return positions_.at(block); }
  unsigned end_of(const llvm::Loop* loop) const { return positions_.at(loop); }

  /// The step that an edge leads to. For a back edge, that is the end of the iteration.
  unsigned destination(const llvm::BasicBlock* from, const llvm::BasicBlock* to) const;

  /// The nearest dominator outside all loops that `block` is not in. Null for the entry.
  llvm::BasicBlock* leader(const llvm::BasicBlock* block) const;

private:
  bool has_irregular_cycle() const;
  void place_blocks();

  llvm::Function& function_;
  bool is_canonical_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::vector<step> steps_;
  llvm::DenseMap<const void*, unsigned> positions_;
};

} // namespace falx::jit::spmd
