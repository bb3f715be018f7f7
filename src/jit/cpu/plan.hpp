// How one kernel's work-items map to loops and lanes.
#pragma once

#include <array>
#include <cstdint>

namespace falx::jit::cpu {

struct plan {
  bool grouped = false;
  unsigned dimensions = 1;
  /// Zeros if the code serves any size.
  std::array<std::uint32_t, 3> local_size{};
  unsigned sub_group_size = 1;
  std::uint64_t static_local_bytes = 0;
  std::uint32_t closure_size = 0;
  /// If not 0, no row of the range is longer.
  unsigned longest_row = 0;

  /// The work-items that run at once, a power of two. They are called a vector, even if it is 1.
  unsigned lanes = 1;
  /// Vectors follow the linear local id and may span rows. Otherwise each lies along axis 0.
  bool flat = false;

  /// Whether each vector's first linear local id is a multiple of `lanes`.
  bool is_aligned() const {
    return flat || dimensions == 1 || (local_size[0] != 0 && local_size[0] % lanes == 0);
  }
};

} // namespace falx::jit::cpu
