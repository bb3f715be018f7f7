#pragma once

#include "jit/cpu/work_item.hpp"

namespace falx::jit::cpu {

/// The bytes of a function's fixed-size private variables.
std::uint64_t private_bytes(const llvm::Function&);

/// Gives each lane its own copy of every private variable: in `state` if there is one, which
/// outlives barriers, and else in an alloca that the lanes share.
void place_private_memory(llvm::Function& item, unsigned lanes, state_layout* state);

} // namespace falx::jit::cpu
