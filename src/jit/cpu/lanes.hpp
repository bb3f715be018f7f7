#pragma once

#include "jit/cpu/plan.hpp"
#include "jit/cpu/vector/vectorise.hpp"

namespace falx::jit::cpu {

/// Sets the plan's `lanes` and `flat` for a kernel's body. FALX_CPU_LANES overrides the choice,
/// except that a kernel whose sub-groups work together runs one of them at a time, or is scalar.
/// Throws an obstacle where one lane is best.
void choose_lanes(llvm::Function& body, const vector_unit&, plan&);

/// Whether FALX_CPU_LANES is 1.
bool scalar_code_is_wanted();

} // namespace falx::jit::cpu
