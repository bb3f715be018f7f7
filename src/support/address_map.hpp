#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <vector>

namespace falx {

/// Blocks of memory, each with an Entry, found by any address within. Any thread may use it.
template <class Entry> class address_map {
public:
  struct block {
    std::uintptr_t start;
    std::size_t bytes;
    Entry entry;
  };

  struct neighbours {
    /// The last block that starts at the address or before it, and the one after that.
    std::optional<block> before;
    std::optional<block> after;
  };

  /// It replaces the blocks that start within it.
  void add(const void* start, std::size_t bytes, Entry entry) {
    const auto first = reinterpret_cast<std::uintptr_t>(start);
    const std::lock_guard lock(mutex_);
    generation_.fetch_add(1, std::memory_order_release);
    blocks_.erase(blocks_.lower_bound(first), blocks_.lower_bound(first + bytes));
    blocks_.insert_or_assign(first, block{first, bytes, std::move(entry)});
  }

  /// Nothing unless a block starts there.
  std::optional<block> remove(const void* start) {
    const std::lock_guard lock(mutex_);
    generation_.fetch_add(1, std::memory_order_release);
    auto node = blocks_.extract(reinterpret_cast<std::uintptr_t>(start));
    return node ? std::optional(std::move(node.mapped())) : std::nullopt;
  }

  std::vector<block> remove_all() {
    std::vector<block> all;
    const std::lock_guard lock(mutex_);
    generation_.fetch_add(1, std::memory_order_release);
    all.reserve(blocks_.size());
    for (auto& [start, each] : blocks_) all.push_back(std::move(each));
    blocks_.clear();
    return all;
  }

  neighbours around(const void* address) const {
    neighbours found;
    const std::shared_lock lock(mutex_);
    const auto next = blocks_.upper_bound(reinterpret_cast<std::uintptr_t>(address));
    if (next != blocks_.begin()) found.before = std::prev(next)->second;
    if (next != blocks_.end()) found.after = next->second;
    return found;
  }

  /// The block that holds the address.
  std::optional<block> find(const void* address) const {
    std::optional<block> found = around(address).before;
    if (found && reinterpret_cast<std::uintptr_t>(address) - found->start >= found->bytes)
      found.reset();
    return found;
  }

  std::size_t size() const {
    const std::shared_lock lock(mutex_);
    return blocks_.size();
  }

  /// While it stands, every answer so far still holds.
  std::uint64_t generation() const { return generation_.load(std::memory_order_acquire); }

private:
  mutable std::shared_mutex mutex_;
  std::map<std::uintptr_t, block> blocks_;
  std::atomic<std::uint64_t> generation_{0};
};

} // namespace falx
