#include "adapters/cuda_hip/transfers.hpp"

#include "adapters/common/failure.hpp"

#include <algorithm>
#include <cstring>

namespace falx::adapter::cuda_hip {
namespace {

/// A strided fill wastes most of each memory transaction, so it only writes a seed to copy from.
constexpr std::size_t max_seed_bytes = 1 << 20;
/// A longer pattern is uploaded, rather than written an element at a time.
constexpr std::size_t max_pattern_elements = 8;

/// The box of one slice and `height` rows that starts at a row of `box`.
copy_operation part(const copy_operation& box, std::size_t slice, std::size_t row,
                    std::size_t height) {
  const auto offset = [&](pitches pitch) { return slice * pitch.slice + row * pitch.row; };
  return {static_cast<std::byte*>(box.to) + offset(box.to_pitch),
          static_cast<const std::byte*>(box.from) + offset(box.from_pitch),
          box.width,
          height,
          1,
          box.to_pitch,
          box.from_pitch};
}

void for_each_row(const copy_operation& box, const copy_step& copy) {
  for (std::size_t slice = 0; slice < box.depth; ++slice)
    for (std::size_t row = 0; row < box.height; ++row) copy(part(box, slice, row, 1));
}

std::span<const std::byte> span_of(const copy_operation& box, const void* start, pitches pitch) {
  return {static_cast<const std::byte*>(start),
          (box.depth - 1) * pitch.slice + (box.height - 1) * pitch.row + box.width};
}

/// The widest element that the pattern and the rows are whole multiples of.
std::uint32_t element_bytes(const fill_operation& rows) {
  const std::uintptr_t sizes = reinterpret_cast<std::uintptr_t>(rows.to) | rows.pattern.size() |
                               (rows.height > 1 ? rows.pitch : 0) | 4;
  return sizes & -sizes;
}

std::uint32_t element_at(std::span<const std::byte> pattern, std::size_t offset, std::size_t size) {
  std::uint32_t value = 0;
  std::memcpy(&value, &pattern[offset], size);
  return value;
}

/// Writes whole patterns at the start of the first row, and returns how many bytes.
std::size_t seed(const fill_operation& rows, const fill_step& fill, const copy_step& copy) {
  const std::size_t period = rows.pattern.size();
  const std::uint32_t element = element_bytes(rows);
  if (period == element) {
    fill({rows.to, element_at(rows.pattern, 0, element), element, rows.width / element, 1, 0});
    return rows.width;
  }
  if (period / element > max_pattern_elements) {
    copy({rows.to, rows.pattern.data(), period});
    return period;
  }
  const std::size_t repeats =
      driver::fills_rows_at_once(element) ? std::min(rows.width, max_seed_bytes) / period : 1;
  for (std::size_t offset = 0; offset < period; offset += element)
    fill({static_cast<std::byte*>(rows.to) + offset, element_at(rows.pattern, offset, element),
          element, 1, repeats, period});
  return repeats * period;
}

} // namespace

void split_copy(const copy_operation& box, const copy_step& copy) {
  if (box.linear()) return copy(box);
  const auto takes_rows = [&](pitches pitch) {
    return pitch.row >= box.width && pitch.row <= driver::max_pitch;
  };
  const auto takes_slices = [&](pitches pitch) {
    return pitch.slice % pitch.row == 0 && pitch.slice / pitch.row >= box.height;
  };
  if (!takes_rows(box.to_pitch) || !takes_rows(box.from_pitch)) return for_each_row(box, copy);
  if (takes_slices(box.to_pitch) && takes_slices(box.from_pitch)) return copy(box);
  for (std::size_t slice = 0; slice < box.depth; ++slice) copy(part(box, slice, 0, box.height));
}

void split_fill(const fill_operation& rows, const fill_step& fill, const copy_step& copy) {
  if (driver::locate(rows.to).kind == driver::memory_kind::pageable)
    throw failure(UR_RESULT_ERROR_INVALID_VALUE,
                  "a GPU cannot fill ordinary host memory; allocate it as USM");
  const std::uint32_t element = element_bytes(rows);
  if (rows.pattern.size() == element && rows.pitch <= driver::max_pitch &&
      (rows.height == 1 || driver::fills_rows_at_once(element)))
    return fill({rows.to, element_at(rows.pattern, 0, element), element, rows.width / element,
                 rows.height, rows.pitch});

  auto* const start = static_cast<std::byte*>(rows.to);
  for (std::size_t done = seed(rows, fill, copy); done < rows.width; done *= 2)
    copy({start + done, start, std::min(done, rows.width - done)});
  const pitches pitch{rows.pitch, 0};
  for (std::size_t done = 1; done < rows.height; done *= 2)
    copy({start + done * rows.pitch, start, rows.width, std::min(done, rows.height - done), 1,
          pitch, pitch});
}

void copy_on_host(const copy_operation& box) {
  for_each_row(box, [](const copy_operation& row) { std::memmove(row.to, row.from, row.width); });
}

std::span<const std::byte> source_span(const copy_operation& box) {
  return span_of(box, box.from, box.from_pitch);
}

std::span<const std::byte> destination_span(const copy_operation& box) {
  return span_of(box, box.to, box.to_pitch);
}

} // namespace falx::adapter::cuda_hip
