// Addresses that have no stride, yet are orderly. An index that is clamped to an image, or that was
// worked out under a condition, is often adjacent. One of a butterfly is the same but for its
// order.
#pragma once

#include "jit/spmd/divergence.hpp"

namespace falx::jit::cpu {

/// How an address follows from one value that varies, by way of uniform ones.
struct address_path {
  /// The uses through which the value reaches the address, the address's own first.
  llvm::SmallVector<llvm::Use*, 4> uses;
  llvm::Value* source;
  /// What `source` grows by from lane to lane, if the addresses are adjacent.
  std::int64_t step;
};

/// Empty unless the access's address varies, and follows from an id in a way that may keep
/// neighbours together.
std::optional<address_path> path_if_often_adjacent(llvm::Instruction& access,
                                                   const spmd::divergence&);

/// Whether the access's address follows from ids and uniform values alone, by steps that reorder or
/// spread the lanes.
bool reorders_lanes(const llvm::Instruction& access, const spmd::divergence&);

} // namespace falx::jit::cpu
