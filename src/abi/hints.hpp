// What launches are likely to look like. Code that was compiled with a hint is right for a launch
// that belies it, and only slower. The runtime gives just the hints that the device's model has a
// use for, since each value is a variant of its own.
#pragma once

#include <cstdint>

namespace falx::abi {

struct hints {
  /// There are as many work-items as a GPU runs at once.
  bool fills_device = false;
  /// A power of two: a grid that is so much shorter on axis 0 still fills the device.
  std::uint8_t max_coarsening = 1;
  /// A small power of two that no row of a range of several dimensions exceeds, or 0.
  std::uint16_t longest_row = 0;
  /// The launch has at least so many times 2^20 work-items.
  std::uint32_t least_mebi_items = 0;

  bool operator==(const hints&) const = default;
};

} // namespace falx::abi
