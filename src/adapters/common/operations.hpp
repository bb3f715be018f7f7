// All that a queue can be asked to do. UR's many enqueue calls reduce to these, on plain addresses,
// with their arguments checked. What an operation points to, device memory aside, is valid only
// until the queue's method returns.
#pragma once

#include "abi/launch.hpp"

#include <ur_api.h>

#include <array>
#include <cstddef>
#include <span>

namespace falx::adapter {

class kernel;
class kernel_arguments;

/// What only urEnqueueKernelLaunch has.
struct standard_launch {
  /// Where each argument starts in the closure.
  std::span<const std::uint32_t> argument_offsets;
  std::array<std::size_t, 3> global_offset{};
  bool cooperative = false;
  /// The arguments of this launch. Those that the kernel holds may have changed since.
  const kernel_arguments* arguments = nullptr;
};

struct launch_operation {
  kernel* code;
  const abi::launch_block* block;
  std::span<const std::byte> closure;
  /// Null for urFalxEnqueueKernel. Otherwise `closure` holds packed_arguments, and `block` was
  /// worked out from the call's sizes.
  const standard_launch* standard = nullptr;
};

/// The steps, in bytes, between the rows and between the slices of a box.
struct pitches {
  std::size_t row = 0;
  std::size_t slice = 0;
};

/// A box of `depth` slices of `height` rows of `width` bytes. Rows that lie end to end on both
/// sides have been merged, so a plain copy has a height and depth of 1. It is never empty.
struct copy_operation {
  void* to;
  const void* from;
  std::size_t width;
  std::size_t height = 1;
  std::size_t depth = 1;
  pitches to_pitch;
  pitches from_pitch;

  bool linear() const { return height == 1 && depth == 1; }
};

/// Each of `height` rows, `pitch` bytes apart, is filled with whole patterns. The pattern has been
/// cut to its shortest power-of-two period, if it has one. It is never empty.
struct fill_operation {
  void* to;
  std::span<const std::byte> pattern;
  std::size_t width;
  std::size_t height = 1;
  std::size_t pitch = 0;
};

/// A prefetch to the queue's device if `advice` is 0. A device may ignore either.
struct hint_operation {
  const void* address;
  std::size_t size;
  ur_usm_advice_flags_t advice = 0;
};

/// A queue is never given an operation for which this holds.
inline bool does_nothing(const launch_operation& launch) {
  const auto& items = launch.block->global_size;
  return items[0] == 0 || items[1] == 0 || items[2] == 0;
}
inline bool does_nothing(const copy_operation& copy) {
  return copy.width == 0 || (copy.to == copy.from && copy.linear());
}
inline bool does_nothing(const fill_operation& fill) { return fill.width == 0; }

} // namespace falx::adapter
