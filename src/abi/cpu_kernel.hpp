// A CPU program is an ELF shared object that exports a cpu_kernel under the kernel's name.
#pragma once

#include "abi/launch.hpp"

namespace falx::abi {

/// Runs the units `first` to `last`, exclusive, counted with axis 0 fastest. A unit is a work-group
/// if the kernel is `grouped`, and else a work-item of `global_size`. Any split is correct.
/// `workspace` belongs to the calling thread, is aligned to max_alignment, holds workspace_bytes()
/// and need not be initialised. The local accessors' part of it starts a page, and workspace_margin
/// bytes on each side are the thread's too. `closure` is aligned as any type of its size can need,
/// up to a page.
using cpu_entry = void(const launch_block* launch, const void* closure, std::uint64_t first,
                       std::uint64_t last, void* workspace);

/// Vector code reads, and writes back, what lies around the local memory that it is to touch.
inline constexpr std::uint64_t workspace_margin = 4096;

/// A value of cpu_kernel::grouped: the units are the blocks of the launch's `grid`, as on a GPU.
inline constexpr std::uint32_t grouped_as_grid = 2;

struct cpu_kernel {
  std::uint32_t abi_version;
  std::uint32_t grouped;
  /// The work-items that run at once. An ungrouped kernel is fastest on multiples of it.
  std::uint32_t lanes;
  std::uint32_t sub_group_size;
  /// Roughly the instructions that one work-item runs, or 0 where a loop makes that unknown.
  std::uint64_t item_cost;
  std::uint64_t static_local_bytes;
  /// What a work-item keeps in the workspace across barriers.
  std::uint64_t item_bytes;
  cpu_entry* run;
};

/// The program's .stack_sizes section, as LLVM writes it, tells how much stack its kernels need.
/// Without one, the adapter reads their code. A frame that is larger than this touches the stack at
/// such steps, so a guard of this size stops it.
inline constexpr std::uint64_t stack_probe_bytes = 64 << 10;

inline constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step * step;
}

/// Where in the workspace the local accessors start.
inline constexpr std::uint64_t accessors_offset(const cpu_kernel& kernel) {
  return round_up(kernel.static_local_bytes, max_alignment);
}

inline constexpr std::uint64_t workspace_bytes(const cpu_kernel& kernel,
                                               const launch_block& launch) {
  const std::uint64_t items =
      round_up(launch.local_size[0], kernel.lanes) * launch.local_size[1] * launch.local_size[2];
  return accessors_offset(kernel) + round_up(launch.local_bytes, max_alignment) +
         items * kernel.item_bytes;
}

} // namespace falx::abi
