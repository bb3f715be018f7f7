// From the arguments of UR's copies and fills to checked operations.
#pragma once

#include "adapters/common/buffer.hpp"
#include "adapters/common/operations.hpp"

namespace falx::adapter {

/// One side of a rectangular copy. A pitch of 0 means tightly packed.
struct box {
  box(const buffer& memory, ur_rect_offset_t origin, ur_rect_region_t region, pitches steps);
  box(const void* memory, ur_rect_offset_t origin, ur_rect_region_t region, pitches steps);

  std::byte* start;
  pitches pitch;
};

copy_operation copy_between(const box& to, const box& from, ur_rect_region_t region);

/// Throws unless `size` is a multiple of the pattern's.
fill_operation linear_fill(void* to, const void* pattern, std::size_t pattern_size,
                           std::size_t size);

/// A fill whose pattern runs on from the end of one row to the start of the next.
class planar_fill {
public:
  planar_fill(void* to, std::size_t pitch, const void* pattern, std::size_t pattern_size,
              std::size_t width, std::size_t height);

  /// One for each point of the pattern at which a row starts.
  std::vector<fill_operation> parts;

private:
  std::vector<std::byte> rows_;
};

} // namespace falx::adapter
