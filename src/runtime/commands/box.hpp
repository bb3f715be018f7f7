// The memory that a ranged accessor covers, and how to copy it with UR's two-dimensional calls.
#pragma once

#include "runtime/commands/action.hpp"

namespace falx::runtime {

/// `depth` slices of `height` rows of `width` bytes.
struct box {
  std::byte* first;
  std::size_t width;
  std::size_t height = 1;
  std::size_t depth = 1;
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;

  std::size_t bytes() const { return width * height * depth; }
};

/// Appends the pieces that copy all of `from`, in order, to the start of `to`, which is no smaller.
void plan_copy(box to, box from, std::pmr::vector<rows>& pieces);

void plan_fill(box to, std::pmr::vector<rows>& pieces);

} // namespace falx::runtime
