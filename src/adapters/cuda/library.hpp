// The functions of libcuda.so.1.
#pragma once

#include "adapters/cuda/api.hpp"
#include "adapters/cuda_hip/driver_function.hpp"

namespace falx::adapter::cuda {

/// Loads the driver, binds the functions below and calls cuInit. Throws `unavailable`.
void start_driver();
/// As in 12040 for CUDA 12.4.
int driver_version();

#define FALX_DEFINE(name, ...) inline constinit cuda_hip::driver_function<__VA_ARGS__> name{#name};
FALX_CUDA_FUNCTIONS(FALX_DEFINE)
#undef FALX_DEFINE

} // namespace falx::adapter::cuda
