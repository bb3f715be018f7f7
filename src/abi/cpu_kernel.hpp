// A CPU program is an ELF shared object that exports a cpu_kernel under the kernel's name.
#pragma once

#include "abi/launch.hpp"

namespace falx::abi {

/// Runs the units `first` to `last`, exclusive, counted with axis 0 fastest. A unit is a work-group
/// if the kernel is `grouped`, and else a work-item of `global_size`. Any split is correct.
/// `workspace` belongs to the calling thread, is aligned to max_alignment, holds workspace_bytes()
/// and need not be initialised.
using cpu_entry = void(const launch_block* launch, const void* closure, std::uint64_t first,
                       std::uint64_t last, void* workspace);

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

inline constexpr std::uint64_t workspace_bytes(const cpu_kernel& kernel,
                                               const launch_block& launch) {
  const auto round_up = [](std::uint64_t value, std::uint64_t step) {
    return (value + step - 1) / step * step;
  };
  const std::uint64_t items =
      round_up(launch.local_size[0], kernel.lanes) * launch.local_size[1] * launch.local_size[2];
  return round_up(kernel.static_local_bytes, max_alignment) +
         round_up(launch.local_bytes, max_alignment) + items * kernel.item_bytes;
}

} // namespace falx::abi
