#include "footprint/footprint.hpp"

#include "cache/record.hpp"

#include <algorithm>

namespace falx {
namespace {

using field_list = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

void add_fields(field_list& found, const offsets& set) {
  if (set.kind == offsets::form::field) found.emplace_back(set.first, set.second);
  for (const offsets& each : set.operands) add_fields(found, each);
}

void write_set(cache::record_writer& write, const offsets& set) {
  write(set.kind, set.first, set.second, static_cast<std::uint8_t>(set.operands.size()));
  for (const offsets& each : set.operands) write_set(write, each);
}

bool read_set(cache::record_reader& read, offsets& set) {
  std::uint8_t count = 0;
  if (!read(set.kind, set.first, set.second, count)) return false;
  set.operands.resize(count);
  return std::ranges::all_of(set.operands, [&](offsets& each) { return read_set(read, each); });
}

} // namespace

field_list footprint::deciding_fields() const {
  field_list found;
  for (const touch& each : touches) {
    found.emplace_back(each.pointer, sizeof(void*));
    if (each.bytes) add_fields(found, *each.bytes);
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

std::vector<std::byte> footprint::encode() const {
  cache::record_writer write;
  write(is_complete, works_in_groups, static_cast<std::uint16_t>(touches.size()));
  for (const touch& each : touches) {
    write(each.pointer, each.writes, each.bytes.has_value());
    if (each.bytes) write_set(write, *each.bytes);
  }
  return std::move(write.bytes);
}

footprint footprint::decode(std::span<const std::byte> bytes) {
  cache::record_reader read(bytes);
  footprint found;
  std::uint16_t count = 0;
  if (!read(found.is_complete, found.works_in_groups, count)) return {};
  found.touches.resize(count);
  for (touch& each : found.touches)
    if (bool is_bounded = false; !read(each.pointer, each.writes, is_bounded) ||
                                 (is_bounded && !read_set(read, each.bytes.emplace())))
      return {};
  return found;
}

} // namespace falx
