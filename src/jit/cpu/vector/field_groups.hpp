// Accesses to neighbouring fields of an array of small structs, which share wide loads and stores.
#pragma once

#include "jit/spmd/divergence.hpp"

#include <deque>

namespace falx::jit::cpu {

/// Loads, or else stores, of one size and stride in one block.
struct field_group {
  struct member {
    llvm::Instruction* access;
    int index; ///< In elements, from the first member's address.
  };

  /// In the block's order. Stores cover the whole stride, and can all wait for the last.
  llvm::SmallVector<member, 4> members;
  int lowest = 0;
  int highest = 0;

  int index_of(const llvm::Instruction&) const;
};

class field_groups {
public:
  field_groups(spmd::control_flow&, const spmd::divergence&, std::int64_t widest_step);

  /// Null if it has no group. Every simple load with a small stride has one.
  const field_group* of(const llvm::Instruction& access) const { return index_.lookup(&access); }

private:
  std::deque<field_group> groups_;
  llvm::DenseMap<const llvm::Instruction*, const field_group*> index_;
};

/// A load's or store's stride in elements. Empty if that is not whole, or the access is not simple,
/// or a vector of its type is not laid out as an array is.
std::optional<std::int64_t> step_of(const llvm::Instruction& access, const spmd::divergence&);

bool has_vector_form(const llvm::Instruction& access);

std::int64_t size_of(const llvm::Instruction& access);

bool is_prefetch(const llvm::Instruction&);

} // namespace falx::jit::cpu
