// The steps from a kernel's body to AMDGPU's IR. Each file shows its steps' before and after.
#pragma once

#include "jit/core/target.hpp"

namespace falx::jit::amdgpu {

/// Lowers ids, local memory, barriers, sub-group operations and the scopes of atomics, and moves
/// private variables and constants to their address spaces.
void lower_builtins(kernel&);

/// Makes the kernel's entry, which takes the place of the body.
void make_entry(kernel&);

/// Defines the functions of maths.hpp from ROCm's ocml.bc. `isa` is as in 9010 for gfx90a.
void link_maths(kernel&, const std::string& ocml, unsigned isa);

} // namespace falx::jit::amdgpu
