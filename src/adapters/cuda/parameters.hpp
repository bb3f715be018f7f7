// Operations as the driver's structures, for streams and graphs alike.
#pragma once

#include "adapters/common/operations.hpp"
#include "adapters/cuda/api.hpp"

namespace falx::adapter::cuda {

inline box_copy as_box(const copy_operation& box) {
  const auto side = [&](const void* address, pitches pitch) {
    const std::size_t row = box.linear() ? box.width : pitch.row;
    return box_copy::side{.memory_type = CU_MEMORYTYPE_UNIFIED,
                          .address = address,
                          .pitch = row,
                          .rows_per_slice = box.depth > 1 ? pitch.slice / row : box.height};
  };
  return {side(box.from, box.from_pitch), side(box.to, box.to_pitch), box.width, box.height,
          box.depth};
}

} // namespace falx::adapter::cuda
