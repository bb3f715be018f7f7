// Compiles kernels before their first launch, on cores that would be idle.
#pragma once

#include "runtime/kernels/build.hpp"

namespace falx::runtime {

/// The cache has just lacked the build's kernel, so it probably lacks that kernel's neighbours in
/// the program too. A few of those get code that serves any launch. Each call adds only a few, so
/// the guesses stay in proportion to the kernels that are really launched.
void guess_next_kernels(const code_build& missed);

} // namespace falx::runtime
