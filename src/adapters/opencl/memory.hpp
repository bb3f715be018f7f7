// The two ways in which a driver offers memory that plain pointers name.
#pragma once

#include "adapters/common/allocations.hpp"
#include "adapters/opencl/driver.hpp"

#include <span>

namespace falx::adapter::opencl {

/// The arguments with which every clEnqueue function ends.
struct ordering {
  cl_uint wait_count;
  const cl_event* waits;
  cl_event* signal;
};

/// Every block has at least this alignment.
inline constexpr std::size_t block_alignment = 128;

class memory_model {
public:
  virtual ~memory_model() = default;

  /// What a device can do with one of the five classes of UR_DEVICE_INFO_USM_*_SUPPORT.
  virtual ur_device_usm_access_capability_flags_t access(cl_device_id, ur_device_info_t) const = 0;

  /// Whether it can allocate more than CL_DEVICE_MAX_MEM_ALLOC_SIZE on one of Intel's GPUs.
  virtual bool lifts_size_limit() const { return false; }
  /// Null if there is no room.
  virtual void* allocate(cl_context, cl_device_id, ur_usm_type_t, std::size_t size) const = 0;
  virtual void free(cl_context, void* block) const = 0;

  virtual void copy(cl_command_queue, void* to, const void* from, std::size_t size,
                    ordering) const = 0;
  /// The pattern's size is a power of two, at most 128, that divides the address.
  virtual void fill(cl_command_queue, void* to, std::span<const std::byte> pattern,
                    std::size_t size, ordering) const = 0;

  virtual void set_argument(cl_kernel, cl_uint index, const void* address) const = 0;
  /// Lets the kernel follow pointers that are not its arguments, into any of these blocks.
  virtual void expose(cl_kernel, std::span<void* const> blocks) const = 0;
  /// If not, expose() ignores its list and its effect lasts.
  virtual bool needs_block_list() const = 0;
};

/// cl_intel_unified_shared_memory.
std::unique_ptr<memory_model> make_intel_usm(cl_platform_id platform);
/// OpenCL 2.0's shared virtual memory.
std::unique_ptr<memory_model> make_svm();

} // namespace falx::adapter::opencl
