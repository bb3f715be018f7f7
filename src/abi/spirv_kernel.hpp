// The parameters of a SPIR-V kernel, in order:
//   - local memory, of the launch block's local_bytes or more;
//   - the launch block, as 64-bit words;
//   - the closure, as 64-bit words if it is small, and else as a pointer to global memory.
#pragma once

#include "abi/launch.hpp"

#include <charconv>
#include <cstddef>
#include <string_view>

namespace falx::abi::spirv {

inline constexpr std::size_t word_bytes = sizeof(std::uint64_t);

/// Every OpenCL device takes 1024 bytes of parameters.
inline constexpr std::size_t small_closure_bytes = 1024 - word_bytes - sizeof(launch_block);

/// A bit of the launch block's flags. The local memory is longer by max_alignment, and the kernel
/// aligns it. Intel's driver for CPUs aligns it to only 32 bytes.
inline constexpr std::uint32_t local_is_padded = 1U << 31;

/// Drivers form sub-groups along axis 0 alone. So a kernel that uses them is launched with all of a
/// group's work-items on that axis, and says so by the end of its name.
inline constexpr std::string_view flat_suffix = "_flat";

/// Not every driver knows how much private memory a kernel has. So one that has much gives the
/// bytes of a work-item in its name, after this: "falx_kernel_private_4096".
inline constexpr std::string_view private_infix = "_private_";

/// 0 if the name does not tell.
inline std::size_t private_bytes_in(std::string_view name) {
  std::size_t bytes = 0;
  if (name.starts_with(cpu_kernel_symbol) && name.find(private_infix) != name.npos)
    std::from_chars(name.data() + name.find(private_infix) + private_infix.size(),
                    name.data() + name.size(), bytes);
  return bytes;
}

/// A target's `arch` is this, then the size of sub-groups that suits the device: "sg16". With "sg1"
/// the code uses none of the driver's sub-group functions.
inline constexpr std::string_view arch_prefix = "sg";
/// Follows the size if the device is a CPU.
inline constexpr std::string_view cpu_suffix = "-cpu";

} // namespace falx::abi::spirv
