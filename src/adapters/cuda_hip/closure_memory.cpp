#include "adapters/cuda_hip/closure_memory.hpp"

#include "abi/gpu_kernel.hpp"
#include "adapters/cuda_hip/platform.hpp"

#include <bit>

namespace falx::adapter::cuda_hip {

bool has_large_closure(const launch_operation& launch) {
  return !launch.standard && launch.closure.size() > abi::gpu::small_closure_bytes;
}

const void* closure_memory::store(allocator& source, device& target, stream_handle stream,
                                  std::span<const std::byte> closure) {
  if (closure.size() > capacity_) {
    const std::size_t size = std::bit_ceil(closure.size());
    capacity_ = 0;
    block_.emplace(source, allocation{.size = size, .type = UR_USM_TYPE_DEVICE, .owner = &target});
    capacity_ = size;
  }
  target.family().pageable_copies.copy(target, stream,
                                       {block_->address(), closure.data(), closure.size()}, false);
  return block_->address();
}

} // namespace falx::adapter::cuda_hip
