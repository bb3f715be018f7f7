// The steps from a kernel's body to NVVM IR. Each file shows its step's before and after.
#pragma once

#include "jit/core/target.hpp"

namespace falx::jit::ptx {

inline constexpr unsigned warp_size = 32;

/// Defines the functions of maths.hpp, from libdevice where no instruction does the work.
void link_maths(kernel&, const std::string& libdevice, unsigned sm);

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
