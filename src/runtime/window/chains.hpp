// Finds the runs of neighbouring launches that may go to the device together, and proves how.
#pragma once

#include "runtime/window/fused_launch.hpp"

namespace falx::runtime {

enum class joining : std::uint8_t {
  /// As one kernel.
  fused,
  /// A CPU runs all the kernels on one part of the range, and then on the next.
  tiled,
  /// Side by side, since they share no memory that any writes.
  overlapped,
  separate,
};

const char* name_of(joining way);

struct chain {
  /// Among the launches that it was found in.
  std::size_t first;
  std::vector<launch_pattern> patterns;
  /// The most promising first, and `separate` last.
  std::vector<joining> ways;
  std::optional<fused_launch> fused;
  /// The kernels' names.
  std::string name;
  /// The same in another run for the same kernels, sizes and ways.
  cache::key identity;

  /// As in "a + b may be fused or tiled".
  std::string description() const;
};

/// The launches run one after another, on one device, and may_be_joined holds of each. No chain
/// holds a launch that repeats another of its own. Nothing if the effort does not suffice.
std::optional<std::vector<chain>> find_chains(std::span<const kernel_action* const> launches,
                                              effort allowed);

} // namespace falx::runtime
