// The size of the groups for a kernel that leaves it open.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace falx::abi {

/// Whether an NVIDIA or AMD GPU can run sub-groups of that size, as warps or as parts of one. It
/// lists only its warp's size, since programs take a longer list for an Intel GPU's.
constexpr bool fits_in_warp(std::uint32_t size, std::uint32_t warp_size) {
  return size >= 8 && size <= warp_size && warp_size % size == 0;
}

/// The size up to `greatest` that keeps most work-items resident, given how many groups of each
/// size are. Of equals, a middling one wins: large groups leave units idle at the end of a launch,
/// and small ones are slow to start.
template <class ResidentGroups>
std::size_t best_group_size(std::size_t greatest, std::size_t sub_group_size,
                            ResidentGroups resident_groups) {
  std::size_t best = std::min(greatest, sub_group_size);
  std::size_t most_items = 0;
  for (const std::size_t size : {256, 128, 512, 1024, 64}) {
    const std::size_t items = size <= greatest ? size * resident_groups(size) : 0;
    if (items <= most_items) continue;
    best = size;
    most_items = items;
  }
  return best;
}

} // namespace falx::abi
