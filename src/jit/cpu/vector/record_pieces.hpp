// Accesses to bytes that lie together in a work-item's own record or row, wherever that is. One
// short load or store for each lane serves them all.
#pragma once

#include "jit/cpu/vector/field_groups.hpp"

namespace falx::jit::cpu {

inline constexpr std::int64_t most_piece_bytes = 16;

/// Loads, or else stores, in one block.
struct record_piece {
  struct member {
    llvm::Instruction* access;
    /// In bytes, from the piece's start. The member lies within one unit.
    std::int64_t offset;
  };

  /// In the block's order. Loads can all be made with the first. Stores leave no gap, and can all
  /// wait for the last.
  llvm::SmallVector<member, 4> members;
  /// 4 or 8.
  std::int64_t unit_bytes;
  unsigned units;
};

class record_pieces {
public:
  /// It leaves the members of `fields` alone.
  void find(spmd::control_flow&, const spmd::divergence&, const field_groups& fields);

  /// Null if it is in none.
  const record_piece* of(const llvm::Instruction& access) const { return index_.lookup(&access); }

private:
  std::deque<record_piece> pieces_;
  llvm::DenseMap<const llvm::Instruction*, const record_piece*> index_;
};

} // namespace falx::jit::cpu
