// The JIT, which is a library of its own so that a program whose kernels are cached never loads it.
#pragma once

#include "cache/key.hpp"
#include "jit/request.hpp"
#include "runtime/platform/device_impl.hpp"

namespace falx::runtime {

/// The vendor's maths bitcode. Empty if there is none: only kernels that need it will fail.
std::string find_maths_library(jit::instruction_set);

bool jit_is_installed();

/// Fills in what the device and the settings decide of a request. Throws errc::kernel_not_supported
/// or setting_error.
void aim_at(const device_impl& device, jit::request& request);

/// Adds all that decides the code, other than the kernel and its facts.
void describe_compiler(const jit::request& request, cache::key_builder& key);

/// Loads the JIT if need be. Throws falx::error.
jit::compiled_kernel run_jit(const jit::request& request);

} // namespace falx::runtime
