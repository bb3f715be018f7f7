#include "ur/layers/bounds.hpp"

#include "ur/layers/layer_set.hpp"
#include "ur/loader/dispatch.hpp"

#include <algorithm>

namespace falx::ur {
namespace {

/// Holds any product of two sizes.
using wide = unsigned __int128;

struct allocation {
  size_t size;
  size_t offset; ///< Of the address that was asked about.
};

std::optional<size_t> size_of(ur_mem_handle_t buffer) {
  if (!is_active(layer::bounds)) return std::nullopt;
  return ask<size_t>(tables_of(buffer).Mem.pfnGetInfo, buffer, UR_MEM_INFO_SIZE);
}

std::optional<allocation> allocation_at(ur_queue_handle_t queue, const void* memory) {
  if (!is_active(layer::bounds)) return std::nullopt;
  const ur_dditable_t& tables = tables_of(queue);
  const auto context =
      ask<ur_context_handle_t>(tables.Queue.pfnGetInfo, queue, UR_QUEUE_INFO_CONTEXT);
  if (!context) return std::nullopt;
  const auto query = tables.USM.pfnGetMemAllocInfo;
  const auto type = ask<ur_usm_type_t>(query, *context, memory, UR_USM_ALLOC_INFO_TYPE);
  if (!type || type == UR_USM_TYPE_UNKNOWN) return std::nullopt;
  const auto size = ask<size_t>(query, *context, memory, UR_USM_ALLOC_INFO_SIZE);
  if (!size) return std::nullopt;
  const auto address = reinterpret_cast<uintptr_t>(memory);
  const auto base = ask<uintptr_t>(query, *context, memory, UR_USM_ALLOC_INFO_BASE_PTR);
  return allocation{*size, address - base.value_or(address)};
}

} // namespace

bool exceeds_bounds(ur_mem_handle_t buffer, size_t offset, size_t size) {
  const auto limit = size_of(buffer);
  return limit && wide{offset} + size > *limit;
}

bool exceeds_bounds(ur_mem_handle_t buffer, ur_rect_offset_t origin, ur_rect_region_t region,
                    size_t row_pitch, size_t slice_pitch) {
  const auto limit = size_of(buffer);
  if (!limit) return false;
  const wide row = row_pitch != 0 ? row_pitch : region.width;
  const wide slice = slice_pitch != 0 ? slice_pitch : row * region.height;
  // A factor beyond the limit is as good as any other, and keeps the products from wrapping.
  const auto capped = [&](wide value) { return std::min(value, wide{*limit} + 1); };
  const wide end = capped(wide{origin.z} + region.depth - 1) * capped(slice) +
                   capped(wide{origin.y} + region.height - 1) * capped(row) + origin.x +
                   region.width;
  return end > *limit;
}

bool exceeds_bounds(ur_mem_handle_t image, ur_rect_offset_t origin, ur_rect_region_t region) {
  if (!is_active(layer::bounds)) return false;
  const auto exceeds = [&](ur_image_info_t axis, wide start, wide length) {
    const auto limit = ask<size_t>(tables_of(image).Mem.pfnImageGetInfo, image, axis);
    // An axis that the image lacks has the size 0, and the length 1 in a region.
    return limit && start + length > std::max<size_t>(*limit, 1);
  };
  return exceeds(UR_IMAGE_INFO_WIDTH, origin.x, region.width) ||
         exceeds(UR_IMAGE_INFO_HEIGHT, origin.y, region.height) ||
         exceeds(UR_IMAGE_INFO_DEPTH, origin.z, region.depth);
}

bool exceeds_bounds(ur_queue_handle_t queue, const void* memory, size_t size) {
  const auto found = allocation_at(queue, memory);
  return found && wide{found->offset} + size > found->size;
}

bool exceeds_bounds(ur_queue_handle_t queue, const void* memory, size_t pitch, size_t width,
                    size_t height) {
  const auto found = allocation_at(queue, memory);
  // The API asks for room for whole rows, though the last is written only as far as `width`.
  return found && (wide{pitch} * height > found->size ||
                   wide{pitch} * (height - 1) + width + found->offset > found->size);
}

} // namespace falx::ur
