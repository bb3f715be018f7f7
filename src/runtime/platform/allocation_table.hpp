#pragma once

#include "runtime/platform/device_impl.hpp"

#include <sycl/usm.hpp>

#include <atomic>
#include <map>
#include <optional>
#include <shared_mutex>

namespace falx::runtime {

struct allocation {
  std::uintptr_t start;
  std::size_t bytes;
  sycl::usm::alloc kind;
  ref<device_impl> device; ///< Null for host memory.
};

/// The live USM allocations of one context. It is safe to use from several threads.
class allocation_table {
public:
  void add(allocation entry);
  /// False if no allocation starts at `start`.
  bool remove(const void* start);
  /// The allocation that `pointer` lies in.
  std::optional<allocation> find(const void* pointer) const;

  /// Changes with every removal. While it stands, what find() has said still holds.
  std::uint64_t generation() const { return generation_.load(std::memory_order_acquire); }

private:
  mutable std::shared_mutex mutex_;
  std::map<std::uintptr_t, allocation> entries_;
  std::atomic<std::uint64_t> generation_{0};
};

} // namespace falx::runtime
