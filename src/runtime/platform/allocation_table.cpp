#include "runtime/platform/allocation_table.hpp"

namespace falx::runtime {

void allocation_table::add(allocation entry) {
  const std::uintptr_t start = entry.start;
  const std::lock_guard lock(mutex_);
  entries_.insert_or_assign(start, std::move(entry));
}

bool allocation_table::remove(const void* start) {
  const std::lock_guard lock(mutex_);
  generation_.fetch_add(1, std::memory_order_release);
  return entries_.erase(reinterpret_cast<std::uintptr_t>(start)) != 0;
}

std::optional<allocation> allocation_table::find(const void* pointer) const {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const std::shared_lock lock(mutex_);
  const auto after = entries_.upper_bound(address);
  if (after == entries_.begin()) return std::nullopt;
  const allocation& entry = std::prev(after)->second;
  if (address - entry.start >= entry.bytes) return std::nullopt;
  return entry;
}

} // namespace falx::runtime
