// What the copies of a work-item can share, and the replication of the rest.
#pragma once

#include "jit/spmd/divergence.hpp"

#include <llvm/ADT/SetVector.h>

namespace falx::jit::gpu::coarsen {

/// Blocks through which the copies may take different paths, so that each goes through alone.
struct region {
  /// Its terminator is the only way in.
  llvm::BasicBlock* entry;
  /// The first block after it.
  llvm::BasicBlock* exit;
  llvm::SmallSetVector<llvm::BasicBlock*, 8> blocks;
};

class copies {
public:
  /// `number` is an instruction that stands for the copy's number.
  copies(llvm::Function&, llvm::Instruction& number, unsigned count);

  /// False if the copies would have to part ways around a barrier or a sub-group operation.
  bool can_interleave() const { return can_interleave_; }

  const spmd::control_flow& flow() const { return flow_; }
  spmd::control_flow& flow() { return flow_; }
  const std::vector<region>& regions() const { return regions_; }
  /// Whether one copy of the instruction serves all.
  bool is_shared(const llvm::Instruction&) const;
  bool is_in_region(const llvm::BasicBlock* block) const { return in_regions_.contains(block); }
  /// The step from a copy's value to the next one's, if that is a constant.
  std::optional<std::int64_t> stride_of(const llvm::Value*) const;

  /// Rewrites the function, after which only copy_of may be called.
  void replicate();
  llvm::Value* copy_of(llvm::Value* original, unsigned number) const;

private:
  bool find_regions();
  void isolate(region&);
  void replicate_region(const region&);

  llvm::Instruction& number_;
  unsigned count_;
  spmd::control_flow flow_;
  std::optional<spmd::divergence> differences_;
  std::vector<region> regions_;
  llvm::DenseSet<const llvm::BasicBlock*> in_regions_;
  bool can_interleave_ = false;
  /// For each copy. The first is the original, so its map stays empty.
  std::vector<llvm::DenseMap<const llvm::Value*, llvm::Value*>> clones_;
};

} // namespace falx::jit::gpu::coarsen
