#pragma once

#include "jit/core/target.hpp"

namespace falx::jit {

/// Takes a kernel through the shared passes and then the target. Throws falx::error.
compiled_kernel compile(const request&, target&);

} // namespace falx::jit
