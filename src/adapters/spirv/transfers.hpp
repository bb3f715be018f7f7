// Boxes and patterns, for a driver that copies lines and fills with small powers of two. `commands`
// runs in order what its methods are given:
//   copy(to, from, size)
//   fill(to, pattern, size)   the pattern's size is a power of two that divides the address
//   upload(to, bytes)         the bytes last only as long as the call
#pragma once

#include "adapters/common/operations.hpp"

#include <algorithm>
#include <bit>

namespace falx::adapter::spirv {

template <class Commands> void copy_by_rows(const copy_operation& box, Commands& commands) {
  for (std::size_t slice = 0; slice < box.depth; ++slice)
    for (std::size_t row = 0; row < box.height; ++row) {
      const auto offset = [&](pitches step) { return row * step.row + slice * step.slice; };
      commands.copy(static_cast<std::byte*>(box.to) + offset(box.to_pitch),
                    static_cast<const std::byte*>(box.from) + offset(box.from_pitch), box.width);
    }
}

template <class Commands>
void fill_by_rows(const fill_operation& area, std::size_t longest_pattern, Commands& commands) {
  auto* const first = static_cast<std::byte*>(area.to);
  const std::size_t period = area.pattern.size();
  if (std::has_single_bit(period) && period <= longest_pattern &&
      reinterpret_cast<std::uintptr_t>(first) % period == 0) {
    commands.fill(first, area.pattern, area.width);
  } else {
    commands.upload(first, area.pattern);
    for (std::size_t done = period; done < area.width; done *= 2)
      commands.copy(first + done, first, std::min(done, area.width - done));
  }
  for (std::size_t row = 1; row < area.height; ++row)
    commands.copy(first + row * area.pitch, first, area.width);
}

} // namespace falx::adapter::spirv
