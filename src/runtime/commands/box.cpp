#include "runtime/commands/box.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

/// The same bytes in as few dimensions as they allow.
box merged(box area) {
  if (area.height == 1)
    area = {area.first, area.width, area.depth, 1, area.slice_pitch};
  else if (area.slice_pitch == area.row_pitch * area.height)
    area = {area.first, area.width, area.height * area.depth, 1, area.row_pitch};
  if (area.row_pitch == area.width)
    area = {area.first, area.width * area.height, area.depth, 1, area.slice_pitch};
  return area;
}

/// A place in a box, and how much follows it at a regular pitch.
struct run {
  run(const box& area, std::size_t done)
      : width(area.width - done % area.width), row(done / area.width % area.height),
        at(area.first + done / area.width / area.height * area.slice_pitch + row * area.row_pitch +
           done % area.width),
        area(area) {}

  /// How many rows of `bytes`, at most `width`, start here, and their pitch.
  std::pair<std::size_t, std::size_t> rows_of(std::size_t bytes) const {
    if (bytes == area.width) return {area.height - row, std::max(area.row_pitch, bytes)};
    return {width / bytes, bytes};
  }

  std::size_t width;
  std::size_t row;
  std::byte* at;
  const box& area;
};

} // namespace

void plan_copy(box to, box from, std::pmr::vector<rows>& pieces) {
  to = merged(to);
  from = merged(from);
  for (std::size_t done = 0; done < from.bytes();) {
    const run target(to, done);
    const run source(from, done);
    const std::size_t width = std::min(target.width, source.width);
    const auto [target_rows, target_pitch] = target.rows_of(width);
    const auto [source_rows, source_pitch] = source.rows_of(width);
    const std::size_t height = std::min(target_rows, source_rows);
    pieces.push_back({target.at, source.at, width, height, target_pitch, source_pitch});
    done += width * height;
  }
}

void plan_fill(box to, std::pmr::vector<rows>& pieces) {
  if (to.bytes() == 0) return;
  to = merged(to);
  for (std::size_t slice = 0; slice < to.depth; ++slice)
    pieces.push_back(
        {to.first + slice * to.slice_pitch, nullptr, to.width, to.height, to.row_pitch});
}

} // namespace falx::runtime
