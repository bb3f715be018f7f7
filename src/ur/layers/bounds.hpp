// Bounds checking: whether a command reaches past the end of its memory. Each of these is false
// when the layer is off, and when the adapter does not know the memory's size.
#pragma once

#include <ur_api.h>

namespace falx::ur {

bool exceeds_bounds(ur_mem_handle_t buffer, size_t offset, size_t size);
bool exceeds_bounds(ur_mem_handle_t buffer, ur_rect_offset_t origin, ur_rect_region_t region,
                    size_t row_pitch, size_t slice_pitch);
bool exceeds_bounds(ur_mem_handle_t image, ur_rect_offset_t origin, ur_rect_region_t region);
bool exceeds_bounds(ur_queue_handle_t queue, const void* memory, size_t size);
bool exceeds_bounds(ur_queue_handle_t queue, const void* memory, size_t pitch, size_t width,
                    size_t height);

} // namespace falx::ur
