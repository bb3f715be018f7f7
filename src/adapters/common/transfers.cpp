#include "adapters/common/transfers.hpp"

#include <algorithm>
#include <numeric>

namespace falx::adapter {
namespace {

std::size_t multiply_add(std::size_t left, std::size_t right, std::size_t addend) {
  std::size_t result = 0;
  if (__builtin_mul_overflow(left, right, &result) ||
      __builtin_add_overflow(result, addend, &result))
    throw failure(UR_RESULT_ERROR_INVALID_SIZE, "the region is larger than the address space");
  return result;
}

pitches resolve(pitches given, ur_rect_region_t region) {
  if (region.width == 0 || region.height == 0 || region.depth == 0)
    throw failure(UR_RESULT_ERROR_INVALID_SIZE, "a region cannot be empty");
  const std::size_t row = given.row != 0 ? given.row : region.width;
  const std::size_t rows = multiply_add(row, region.height, 0);
  const std::size_t slice = given.slice != 0 ? given.slice : rows;
  if (row < region.width || slice < rows)
    throw failure(UR_RESULT_ERROR_INVALID_SIZE, "a pitch is too small for the region");
  return {row, slice};
}

std::size_t offset_of(ur_rect_offset_t place, pitches pitch) {
  return multiply_add(place.z, pitch.slice, multiply_add(place.y, pitch.row, place.x));
}

std::span<const std::byte> shortest_period(std::span<const std::byte> pattern) {
  for (std::size_t period = 1; pattern.size() % period == 0 && period < pattern.size(); period *= 2)
    if (std::equal(pattern.begin() + period, pattern.end(), pattern.begin()))
      return pattern.first(period);
  return pattern;
}

std::span<const std::byte> checked_pattern(const void* pattern, std::size_t pattern_size,
                                           std::size_t size) {
  if (pattern_size == 0 || size % pattern_size != 0)
    throw failure(UR_RESULT_ERROR_INVALID_SIZE, "a pattern of ", pattern_size,
                  " bytes cannot fill ", size);
  return shortest_period({static_cast<const std::byte*>(pattern), pattern_size});
}

} // namespace

box::box(const buffer& memory, ur_rect_offset_t origin, ur_rect_region_t region, pitches steps)
    : pitch(resolve(steps, region)) {
  start = memory.at(offset_of(origin, pitch),
                    offset_of({region.width, region.height - 1, region.depth - 1}, pitch));
}

box::box(const void* memory, ur_rect_offset_t origin, ur_rect_region_t region, pitches steps)
    : pitch(resolve(steps, region)) {
  start = static_cast<std::byte*>(const_cast<void*>(memory)) + offset_of(origin, pitch);
}

copy_operation copy_between(const box& to, const box& from, ur_rect_region_t region) {
  copy_operation copy{to.start,     from.start, region.width, region.height,
                      region.depth, to.pitch,   from.pitch};
  if (to.pitch.slice == to.pitch.row * copy.height &&
      from.pitch.slice == from.pitch.row * copy.height) {
    copy.height *= std::exchange(copy.depth, 1);
    copy.to_pitch.slice = to.pitch.row * copy.height;
    copy.from_pitch.slice = from.pitch.row * copy.height;
  }
  if (copy.depth == 1 && to.pitch.row == copy.width && from.pitch.row == copy.width)
    return {copy.to, copy.from, copy.width * copy.height};
  return copy;
}

fill_operation linear_fill(void* to, const void* pattern, std::size_t pattern_size,
                           std::size_t size) {
  return {to, checked_pattern(pattern, pattern_size, size), size, 1, size};
}

planar_fill::planar_fill(void* to, std::size_t pitch, const void* pattern, std::size_t pattern_size,
                         std::size_t width, std::size_t height) {
  if (width == 0 || height == 0 || pitch < width)
    throw failure(UR_RESULT_ERROR_INVALID_SIZE, "cannot fill ", height, " rows of ", width,
                  " bytes that are ", pitch, " apart");
  const auto period = checked_pattern(pattern, pattern_size, multiply_add(width, height, 0));
  if (pitch == width) {
    parts.push_back({to, period, width * height, 1, width * height});
    return;
  }
  const std::size_t phases = period.size() / std::gcd(period.size(), width);
  if (phases == 1) {
    parts.push_back({to, period, width, height, pitch});
    return;
  }
  rows_.resize(phases * width);
  for (std::size_t index = 0; index < rows_.size(); ++index)
    rows_[index] = period[index % period.size()];
  for (std::size_t phase = 0; phase < phases; ++phase)
    parts.push_back({static_cast<std::byte*>(to) + phase * pitch,
                     shortest_period(std::span(rows_).subspan(phase * width, width)), width,
                     height / phases, pitch * phases});
}

} // namespace falx::adapter
