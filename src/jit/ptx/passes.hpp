// The steps from a kernel's body to NVVM IR. Each file shows its step's before and after.
#pragma once

#include "jit/core/target.hpp"

namespace falx::jit::ptx {

inline constexpr unsigned warp_size = 32;

/// LLVM's numbers for PTX's state spaces.
enum address_space : unsigned { generic_space = 0, global_space = 1, shared_space = 3 };

/// Marks the loads of memory that nothing writes while the kernel runs.
void mark_read_only_loads(kernel&);

/// Defines the functions of maths.hpp, from libdevice where no instruction does the work.
void link_maths(kernel&, const std::string& libdevice, unsigned sm);

/// Lowers ids and sizes, and keeps the threads that lie beyond the range from running.
void lower_grid(kernel&);

/// Gives atomics the scopes and orders that they ask for.
void lower_atomics(kernel&);

/// Lowers local memory, barriers and sub-group operations.
void lower_builtins(kernel&);

/// Makes the PTX entry, which takes the place of the body. With `waits`, the kernel may be launched
/// before the one ahead of it has ended.
void make_entry(kernel&, bool waits);

} // namespace falx::jit::ptx
