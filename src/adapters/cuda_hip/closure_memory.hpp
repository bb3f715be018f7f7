#pragma once

#include "adapters/cuda_hip/allocator.hpp"

namespace falx::adapter::cuda_hip {

/// Whether the launch's closure is too large for a kernel's parameters.
bool has_large_closure(const launch_operation&);

/// Device memory that holds one large closure at a time. Not thread-safe.
class closure_memory {
public:
  /// Enqueues a copy of `closure`, which is read at once, and returns its address. Kernels that use
  /// an earlier one must be ahead in the stream, or have finished. The context must be current.
  const void* store(allocator& source, device& target, stream_handle stream,
                    std::span<const std::byte> closure);

private:
  std::optional<scoped_block> block_;
  std::size_t capacity_ = 0;
};

} // namespace falx::adapter::cuda_hip
