#include "adapters/common/allocations.hpp"

#include <algorithm>
#include <bit>

namespace falx::adapter {
namespace {

std::uintptr_t key_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

template <class Map> std::vector<allocation> take_values(Map& blocks) {
  std::vector<allocation> values;
  values.reserve(blocks.size());
  for (const auto& entry : blocks) values.push_back(entry.second);
  blocks.clear();
  return values;
}

} // namespace

void allocation_table::add(const allocation& block) {
  const std::lock_guard lock(mutex_);
  blocks_.insert_or_assign(key_of(block.address), block);
}

std::optional<allocation> allocation_table::remove(const void* address) {
  const std::lock_guard lock(mutex_);
  const auto node = blocks_.extract(key_of(address));
  if (!node) return std::nullopt;
  return node.mapped();
}

std::optional<allocation> allocation_table::find(const void* address) const {
  const std::lock_guard lock(mutex_);
  const auto after = blocks_.upper_bound(key_of(address));
  if (after == blocks_.begin()) return std::nullopt;
  const auto& [start, block] = *std::prev(after);
  if (key_of(address) - start >= block.size) return std::nullopt;
  return block;
}

std::vector<allocation> allocation_table::remove_all() {
  const std::lock_guard lock(mutex_);
  return take_values(blocks_);
}

std::size_t block_cache::size_class(std::size_t size) {
  const std::size_t step = std::max<std::size_t>(std::bit_floor(size) / 8, 1);
  const std::size_t rounded = (size + step - 1) / step * step;
  return std::max(rounded, size);
}

void* block_cache::take(const allocation& request) {
  const std::lock_guard lock(mutex_);
  const auto [first, last] = blocks_.equal_range(size_class(request.size));
  const auto match = std::find_if(first, last, [&](const auto& entry) {
    const allocation& kept = entry.second;
    return kept.type == request.type && kept.owner == request.owner &&
           kept.alignment == request.alignment;
  });
  if (match == last) return nullptr;
  void* const address = match->second.address;
  bytes_ -= match->first;
  blocks_.erase(match);
  return address;
}

bool block_cache::keep(const allocation& block) {
  const std::size_t size = size_class(block.size);
  const std::lock_guard lock(mutex_);
  if (size > byte_limit_ - bytes_) return false;
  blocks_.emplace(size, block);
  bytes_ += size;
  return true;
}

std::vector<allocation> block_cache::drain() {
  const std::lock_guard lock(mutex_);
  bytes_ = 0;
  return take_values(blocks_);
}

} // namespace falx::adapter
