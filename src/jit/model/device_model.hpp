// What the runtime and the JIT assume of an architecture when they choose between ways to run a
// kernel. No result depends on it. These headers need no LLVM.
#pragma once

#include "jit/model/cpu.hpp"
#include "jit/model/gpu.hpp"

namespace falx::jit {

/// Each part is static, or null.
struct device_model {
  /// Of a device that runs kernels as a grid of blocks.
  const gpu_model* gpu = nullptr;
  /// Of one whose threads loop over work-items.
  const cpu_model* cpu = nullptr;
};

/// The arguments are as in target_options. For a CPU this is the family's model, which the JIT
/// refines once it knows the vector unit.
inline device_model model_of(instruction_set family, std::string_view arch, bool runs_grid) {
  if (family == instruction_set::x86_64)
    return {runs_grid ? &emulated_gpu_model : nullptr, &x86_model};
  return {.gpu = &gpu_model_of(family, arch)};
}

} // namespace falx::jit
