// How one kernel's work-items map to loops and lanes.
#pragma once

#include <array>
#include <cstdint>

namespace falx::jit {
struct kernel;
struct plan;
} // namespace falx::jit

namespace falx::jit::cpu {

struct item_layout {
  item_layout(const kernel&, const plan&);

  /// The groups are the blocks of the launch's grid, as on a GPU.
  bool runs_grid;
  bool grouped;
  unsigned dimensions;
  /// Zeros if the code serves any size.
  std::array<std::uint32_t, 3> local_size;
  unsigned sub_group_size;
  std::uint64_t static_local_bytes;
  std::uint32_t closure_size;

  /// The work-items that run at once, a power of two. They are called a vector, even if it is 1.
  unsigned lanes;
  /// Vectors follow the linear local id and may span rows. Otherwise each lies along axis 0.
  bool flat;
  /// The columns and rows of units that are run before the next ones. Zeros to go row by row.
  std::array<std::uint32_t, 2> tile{};

  /// The work-items of a group that vectors cover one after another, or 0 if that is not known.
  unsigned row_length() const;
  /// Whether each vector's first linear local id is a multiple of `lanes`.
  bool is_aligned() const;
  /// Whether every vector has all its lanes.
  bool vectors_are_full() const;
};

} // namespace falx::jit::cpu
