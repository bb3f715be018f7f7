// From a kernel's image to code that a device has loaded, by way of the cache or the JIT.
#pragma once

#include "abi/facts.hpp"
#include "abi/hints.hpp"
#include "runtime/kernels/registry.hpp"
#include "runtime/platform/context_impl.hpp"

namespace falx::runtime {

struct built_kernel {
  ur::program program;
  ur::kernel kernel;
  abi::kernel_traits traits;
};

/// `constants` holds the values of kernel.constants, end to end. Throws errc::build.
built_kernel build_kernel(context_impl& context, device_impl& device, const linked_kernel& kernel,
                          const abi::facts& facts, const abi::hints& hints,
                          std::span<const std::byte> constants);

} // namespace falx::runtime
