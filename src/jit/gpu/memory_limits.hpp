// What a kernel does about local and private memory that is more than its device can declare.
#pragma once

#include "jit/core/target.hpp"

namespace falx::jit::gpu {

/// If the group's variables take more than the model lets a kernel declare, they go to the
/// memory that the launch gives.
void move_group_variables(kernel&);

/// The static local memory that the code must declare for itself.
std::uint32_t declared_local_bytes(const kernel&);

/// Throws if a private variable takes more than a work-item has.
void check_private_memory(kernel&);

/// What a work-item's private variables take together.
std::uint64_t private_bytes(const kernel&);

} // namespace falx::jit::gpu
