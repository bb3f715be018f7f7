#pragma once

#include "jit/cpu/stages.hpp"

namespace falx::jit::cpu {

/// Defines an abi::cpu_entry that loops over the units and their work-items, and inlines the stages
/// into it.
llvm::Function& make_entry(const staged_kernel&, const plan&, llvm::StringRef name);

/// Exports the abi::cpu_kernel for `entry` as `name`.
void export_kernel(llvm::Function& entry, const staged_kernel&, const plan&,
                   std::uint64_t item_cost, llvm::StringRef name);

/// Whether every vector of the plan has all its lanes.
bool vectors_are_full(const plan&);

} // namespace falx::jit::cpu
