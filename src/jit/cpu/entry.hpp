#pragma once

#include "jit/cpu/stages.hpp"
#include "jit/model/cpu.hpp"

namespace falx::jit::cpu {

/// Defines an abi::cpu_entry that loops over the units and their work-items, and inlines the stages
/// into it.
llvm::Function& make_entry(const staged_kernel&, const item_layout&, const cpu_model&,
                           llvm::StringRef name);

/// Exports the abi::cpu_kernel for `entry` as `name`.
void export_kernel(llvm::Function& entry, const staged_kernel&, const item_layout&,
                   std::uint64_t item_cost, llvm::StringRef name);

} // namespace falx::jit::cpu
