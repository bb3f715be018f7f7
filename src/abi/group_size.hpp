// What depends on the size of a group, and the size for a kernel that leaves it open.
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

/// What a GPU sets aside for a group's local accessors. Intel's GPUs give whole KiB, so code that
/// has run only there may use a little more than it asked for. A large group gets as much, where
/// that is too little to keep another group off its compute unit.
constexpr std::size_t granted_local_bytes(std::size_t bytes, std::size_t group_size) {
  const std::size_t whole = (bytes + 1023) / 1024 * 1024;
  return group_size >= 512 && whole <= 8 * group_size ? whole : bytes;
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
