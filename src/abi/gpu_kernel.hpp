// The parameters of a kernel for CUDA or HIP, in order:
//   - the launch block;
//   - the closure if it is small, and else a pointer to a copy in global memory;
//   - with stamps_its_start, a pointer.
#pragma once

#include <cstddef>

namespace falx::abi::gpu {

/// With the launch block, this is what a kernel's parameters can hold on every driver.
inline constexpr std::size_t small_closure_bytes = 3968;

} // namespace falx::abi::gpu
