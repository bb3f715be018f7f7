// The one analysis of a kernel's loads, stores and atomics: where each pointer comes from, how it
// steps, and how far it reaches. accesses_of, in analyses.hpp, gives it.
#pragma once

#include "footprint/offsets.hpp"
#include "jit/core/origins.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

#include <vector>

namespace llvm {
class Loop;
class SCEV;
class Type;
class Use;
} // namespace llvm

namespace falx::jit {

struct kernel;

/// One pointer of an instruction. A copy has two: the destination, then the source.
struct access {
  llvm::Instruction* instruction;
  llvm::Value* pointer;
  /// Null for a copy or a fill.
  llvm::Type* type = nullptr;
  bool reads = false;
  bool writes = false;
  /// It is llvm.masked.load or llvm.masked.store.
  bool is_masked = false;
  /// All that the pointer may be based on. There is at least one.
  llvm::SmallVector<origin, 2> origins;

  /// Where the instruction takes the pointer.
  llvm::Use& operand() const;
  bool may_be_in(std::initializer_list<origin::place>) const;
  bool is_in(std::initializer_list<origin::place>) const;
};

/// Origins are found at once. The rest costs nothing until it is asked for.
class accesses {
public:
  accesses(kernel&, llvm::Function&);

  /// In the order of the function's instructions.
  llvm::ArrayRef<access> all() const { return all_; }
  /// Empty for an instruction that is no access, or is newer than the analysis.
  llvm::ArrayRef<access> of(const llvm::Instruction&) const;

  /// The bytes from a work-item's address to that of its neighbour in the group along the axis, in
  /// the same iteration, except where an index wraps between the two. It is the same for both, but
  /// need not be a constant. Null if there is no such step.
  const llvm::SCEV* item_stride(const access&, unsigned axis) const;

  /// The bytes from one iteration of a loop around the access to the next. Null if that varies.
  const llvm::SCEV* iteration_stride(const access&, const llvm::Loop&) const;

  /// Covers every byte that the access may touch in a launch, counted from its one origin.
  std::optional<offsets> bounds(const access&) const;

private:
  kernel& subject_;
  llvm::Function& function_;
  std::vector<access> all_;
  llvm::DenseMap<const llvm::Instruction*, std::pair<unsigned, unsigned>> places_;
};

} // namespace falx::jit
