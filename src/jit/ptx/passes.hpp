// The steps from a kernel's body to NVVM IR. Each file shows its step's before and after.
#pragma once

#include "jit/core/target.hpp"

namespace falx::jit::ptx {

inline constexpr unsigned warp_size = 32;

/// Marks the loads of memory that nothing writes while the kernel runs.
void mark_read_only_loads(kernel&);

/// Asks for unrolling where that puts more loads in flight, or an array in registers.
void mark_loops_to_unroll(kernel&);

/// Gives each division by an argument, outside loops, a quick path.
void shift_by_powers_of_two(kernel&);

/// These follow the optimiser, which unrolls the loops and might undo them.
void test_counters_after_their_step(kernel&);
void sink_stores_below_loads(kernel&);
void zero_skipped_loads(kernel&);

/// Defines the functions of maths.hpp, from libdevice where no instruction does the work.
void link_maths(kernel&, const std::string& libdevice, unsigned sm);

/// Gives atomics the scopes and orders that they ask for.
void lower_atomics(kernel&);

/// Lowers ids, local memory, barriers and sub-group operations.
void lower_builtins(kernel&);

/// Makes the PTX entry, which takes the place of the body. With `waits`, the kernel may be launched
/// before the one ahead of it has ended.
void make_entry(kernel&, bool waits);

} // namespace falx::jit::ptx
