// This header needs no LLVM.
#pragma once

#include "abi/spirv_kernel.hpp"
#include "jit/instruction_set.hpp"

#include <charconv>
#include <string_view>

namespace falx::jit {

/// The value of sycl::ext::oneapi::experimental::architecture, for the host and kernels alike.
inline std::uint64_t architecture_of(instruction_set isa, std::string_view arch) {
  const auto numbered = [&](std::uint64_t maker, std::size_t prefix, int base) {
    std::uint64_t number = 0;
    std::from_chars(arch.data() + std::min(prefix, arch.size()), arch.data() + arch.size(), number,
                    base);
    return maker << 56 | number;
  };
  if (isa == instruction_set::ptx) return numbered(2, 3, 10);
  if (isa == instruction_set::amdgpu) return numbered(3, 3, 16);
  return isa == instruction_set::x86_64 || arch.ends_with(abi::spirv::cpu_suffix) ? 1 : 0;
}

} // namespace falx::jit
