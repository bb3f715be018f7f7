// The parameters of a SPIR-V kernel, in order:
//   - local memory, of the launch block's local_bytes or more;
//   - the launch block, as 64-bit words;
//   - the closure, as 64-bit words if it is small, and else as a pointer to global memory.
// The kernel's name says which of those words are pointers instead.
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

/// A driver makes resident, and moves to the device, the allocations that a kernel's pointer
/// parameters name. After this stands a bit for each of the first 64 words that is one.
inline constexpr std::string_view pointers_infix = "_pointers_";

/// The kernel reaches no global memory but through those. Any other makes the driver do the same
/// for every allocation, at every launch.
inline constexpr std::string_view direct_infix = "_direct";

inline bool name_has(std::string_view name, std::string_view infix) {
  return name.starts_with(cpu_kernel_symbol) && name.find(infix) != name.npos;
}

/// The number after the infix, or 0 if the name does not tell.
inline std::uint64_t number_in(std::string_view name, std::string_view infix) {
  std::uint64_t number = 0;
  if (name_has(name, infix))
    std::from_chars(name.data() + name.find(infix) + infix.size(), name.data() + name.size(),
                    number);
  return number;
}

inline std::size_t private_bytes_in(std::string_view name) {
  return number_in(name, private_infix);
}

/// A target's `arch` is this, then the size of sub-groups that suits the device: "sg16". With "sg1"
/// the code uses none of the driver's sub-group functions.
inline constexpr std::string_view arch_prefix = "sg";
/// Follows the size if the device is a CPU.
inline constexpr std::string_view cpu_suffix = "-cpu";

} // namespace falx::abi::spirv
