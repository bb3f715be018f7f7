// The plans of a CPU: its guess, the rivals that the tuner tries, and what a kernel can follow.
#pragma once

#include "jit/core/target.hpp"

namespace falx::jit::cpu {

/// For target::rank_plans. Each rival differs from the guess in one respect, and gives the same
/// bits. If the guess is ungrouped, so is the kernel afterwards.
std::vector<plan> rank_plans(kernel&);

/// Changes the plan to the nearest that the kernel can follow, and sets the traits that depend on
/// it.
void fit_lanes(kernel&);

/// What is left of a plan in scalar code.
plan in_one_lane(const plan&);

} // namespace falx::jit::cpu
