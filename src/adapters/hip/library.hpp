// The functions of libamdhip64.so.
#pragma once

#include "adapters/cuda_hip/driver_function.hpp"
#include "adapters/hip/api.hpp"

namespace falx::adapter::hip {

/// Loads the library, binds the functions below and calls hipInit. Throws `unavailable`.
void start_driver();

#define FALX_DEFINE(name, ...) inline constinit cuda_hip::driver_function<__VA_ARGS__> name{#name};
FALX_HIP_FUNCTIONS(FALX_DEFINE)
FALX_HIP_6_FUNCTIONS(FALX_DEFINE)
#undef FALX_DEFINE

} // namespace falx::adapter::hip
