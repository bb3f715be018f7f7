// The models of the CPUs.
#pragma once

#include <array>
#include <cstdint>

namespace falx::jit {

struct cpu_model {
  /// The greatest hints::longest_row. Longer rows fill the lanes well enough.
  unsigned longest_short_row = 32;
  /// The values of hints::least_mebi_items, rising.
  std::array<std::uint16_t, 3> mebi_item_steps{1, 8, 16};
};

inline constexpr cpu_model x86_model;

} // namespace falx::jit
