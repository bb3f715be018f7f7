// The record of USM allocations, and a cache of freed blocks.
#pragma once

#include "adapters/common/object.hpp"

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

namespace falx::adapter {

class device;

struct allocation {
  void* address = nullptr;
  std::size_t size = 0;
  /// A power of two, or 0 for the allocator's default.
  std::size_t alignment = 0;
  ur_usm_type_t type = UR_USM_TYPE_UNKNOWN;
  device* owner = nullptr; ///< Null for host memory.
  ur_usm_pool_handle_t pool = nullptr;
};

/// Freed blocks, kept for an allocator whose own calls are slow. Thread-safe.
class block_cache {
public:
  explicit block_cache(std::size_t byte_limit) : byte_limit_(byte_limit) {}

  /// The size to allocate for `size`, at most an eighth more, so that near sizes share blocks.
  static std::size_t size_class(std::size_t size);

  /// A block of the request's type, owner, alignment and size class, or null.
  void* take(const allocation& request);
  /// Keeps a block that nothing uses any more. False if that would pass the limit.
  bool keep(const allocation& block);
  /// Everything kept, for the caller to free.
  std::vector<allocation> drain();

private:
  std::mutex mutex_;
  std::multimap<std::size_t, allocation> blocks_;
  std::size_t bytes_ = 0;
  const std::size_t byte_limit_;
};

} // namespace falx::adapter
