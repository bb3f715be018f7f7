// The choice of how many work-items run at once.
#pragma once

#include "jit/core/target.hpp"

#include <exception>

namespace falx::jit::cpu {

/// Plans that say only how lanes are laid out, the most promising first. There is at least one. A
/// kernel that calls a maths library gets no choice between one lane and several.
std::vector<plan> rank_lanes(kernel&);

/// The nearest lanes to those of `wanted` that give right results, as such a plan.
plan nearest_lanes(kernel&, const plan& wanted);

/// Their work-items exchange values or meet at barriers, so a sub-group is to be one vector.
bool sub_groups_cooperate(const llvm::Function& body);

/// Vector code calls another maths library than scalar code does, and LLVM takes other liberties.
bool lanes_may_change_bits(const kernel&);

/// Logs why the kernel stays scalar.
void note_obstacle(const kernel&, const std::exception& reason);

} // namespace falx::jit::cpu
