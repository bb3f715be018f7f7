// The steps from a kernel's body to NVVM IR. Each file shows its step's before and after.
#pragma once

#include "jit/core/target.hpp"

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace falx::jit::ptx {

inline constexpr unsigned warp_size = 32;

/// The mask of the thread's sub-group among the lanes of its warp.
llvm::Value* own_lanes(llvm::IRBuilderBase& code, unsigned lanes);

/// The last operand of a shuffle, which keeps it within each sub-group.
constexpr unsigned shuffle_bounds(unsigned lanes, bool goes_up = false) {
  return (warp_size - lanes) << 8 | (goes_up ? 0 : warp_size - 1);
}

/// Defines the functions of maths.hpp, from libdevice where no instruction does the work.
void link_maths(kernel&, const std::string& libdevice, unsigned sm);

/// Moves small tables to the constant bank.
void place_constant_tables(kernel&);

/// Makes fewer atomic updates, where that has the same effect.
void relieve_atomics(kernel&);

// These find work in plain code that NVIDIA's cards have an instruction for.
void match_shuffles(kernel&, unsigned sm);
void match_halves(kernel&, unsigned sm);
void pair_halves(kernel&);
void match_byte_products(kernel&);

/// Gives atomics the scopes and orders that they ask for.
void lower_atomics(kernel&);

/// Lowers ids, local memory, barriers and sub-group operations.
void lower_builtins(kernel&);

/// Makes the PTX entry, which takes the place of the body.
void make_entry(kernel&);

} // namespace falx::jit::ptx
