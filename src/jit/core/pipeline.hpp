#pragma once

#include "jit/core/target.hpp"
#include "jit/workbench.hpp"

namespace falx::jit {

/// Takes a kernel through the shared passes and then the target's. Throws falx::error.
compiled_kernel compile(const request&, target&);

/// The output of falx-opt. Throws falx::error.
std::string run_experiment(const experiment&, target&);

} // namespace falx::jit
