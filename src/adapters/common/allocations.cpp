#include "adapters/common/allocations.hpp"

#include <algorithm>
#include <bit>

namespace falx::adapter {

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
  std::vector<allocation> kept;
  kept.reserve(blocks_.size());
  for (const auto& [size, block] : blocks_) kept.push_back(block);
  blocks_.clear();
  bytes_ = 0;
  return kept;
}

} // namespace falx::adapter
