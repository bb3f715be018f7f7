#pragma once

#include "adapters/common/allocations.hpp"
#include "adapters/common/busy_queues.hpp"
#include "adapters/cuda_hip/device.hpp"

#include <deque>
#include <unordered_map>

namespace falx::adapter::cuda_hip {

/// USM for one context. The driver's own allocation is slow, and its free waits for the whole
/// device, so freed blocks are kept. A block is reused only when all the work that had been
/// enqueued when it was freed has finished, so code that relies on that wait stays correct.
///
/// Thread-safe.
class allocator {
public:
  /// Host memory is pinned through the context of `first_device`.
  allocator(device& first_device, driver::memory_kind shared_kind, busy_queues& users);
  ~allocator();

  /// Null when memory has run out.
  void* allocate(const allocation& request);
  void free(const allocation& block) noexcept;

private:
  struct parked_block {
    allocation block;
    std::vector<marker> last_uses;
  };

  driver::memory_kind kind_of(const allocation& block) const;
  device& device_of(const allocation& block) const;
  bool is_reusable(const allocation& block) const;
  std::size_t driver_bytes(const allocation& block) const;
  void* take_from_driver(const allocation& request);
  void give_to_driver(const allocation& block) noexcept;
  std::vector<marker> mark_unfinished_work();
  void park(const allocation& block, std::vector<marker> last_uses);
  void collect_parked();
  void release_spare_blocks() noexcept;

  device& first_device_;
  const driver::memory_kind shared_kind_;
  const bool oversubscribes_;
  busy_queues& users_;
  const std::size_t spare_limit_;
  std::mutex mutex_;
  block_cache spare_;
  std::deque<parked_block> parked_;
  std::size_t parked_bytes_ = 0;
  /// What the driver returned, for each block that had to be aligned further.
  std::unordered_map<void*, void*> unaligned_;
};

/// Memory for the adapter's own use.
class scoped_block {
public:
  /// Throws when memory has run out.
  scoped_block(allocator& source, allocation request);
  scoped_block(const scoped_block&) = delete;
  scoped_block& operator=(const scoped_block&) = delete;
  ~scoped_block() { source_.free(block_); }

  void* address() const { return block_.address; }

private:
  allocator& source_;
  allocation block_;
};

} // namespace falx::adapter::cuda_hip
