#pragma once

#include <cstdint>

namespace falx::jit {

/// The keys of shipped kernels hold these values.
enum class instruction_set : std::uint8_t { x86_64, ptx, amdgpu, spirv };

} // namespace falx::jit
