#include "adapters/opencl/memory.hpp"

namespace falx::adapter::opencl {
namespace {

#define FALX_EXTENSION(name)                                                                       \
  const name##_fn name =                                                                           \
      reinterpret_cast<name##_fn>(clGetExtensionFunctionAddressForPlatform(platform_, #name))

class intel_usm final : public memory_model {
public:
  explicit intel_usm(cl_platform_id platform) : platform_(platform) {}

  // The five queries are in the same order on both sides, and their bits are the same.
  ur_device_usm_access_capability_flags_t access(cl_device_id device,
                                                 ur_device_info_t query) const override {
    return ask<cl_bitfield>(clGetDeviceInfo, device,
                            CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL + query -
                                UR_DEVICE_INFO_USM_HOST_SUPPORT);
  }

  bool lifts_size_limit() const override { return true; }

  void* allocate(cl_context context, cl_device_id device, ur_usm_type_t type,
                 std::size_t size) const override {
    // CL_MEM_FLAGS_INTEL and CL_MEM_ALLOW_UNRESTRICTED_SIZE_INTEL, which only the driver's own
    // header names.
    static constexpr cl_mem_properties_intel any_size[] = {0x10001, 1U << 23, 0};
    const cl_mem_properties_intel* const properties =
        size > ask<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) ? any_size
                                                                                    : nullptr;
    if (type == UR_USM_TYPE_HOST)
      return clHostMemAllocINTEL(context, properties, size, block_alignment, nullptr);
    const auto function =
        type == UR_USM_TYPE_DEVICE ? clDeviceMemAllocINTEL : clSharedMemAllocINTEL;
    return function(context, device, properties, size, block_alignment, nullptr);
  }

  void free(cl_context context, void* block) const override {
    FALX_CL(clMemFreeINTEL, context, block);
  }

  void copy(cl_command_queue queue, void* to, const void* from, std::size_t size,
            ordering order) const override {
    FALX_CL(clEnqueueMemcpyINTEL, queue, CL_FALSE, to, from, size, order.wait_count, order.waits,
            order.signal);
  }

  void fill(cl_command_queue queue, void* to, std::span<const std::byte> pattern, std::size_t size,
            ordering order) const override {
    FALX_CL(clEnqueueMemFillINTEL, queue, to, pattern.data(), pattern.size(), size,
            order.wait_count, order.waits, order.signal);
  }

  void set_argument(cl_kernel kernel, cl_uint index, const void* address) const override {
    FALX_CL(clSetKernelArgMemPointerINTEL, kernel, index, address);
  }

  void expose(cl_kernel kernel, std::span<void* const>) const override {
    const cl_bool yes = CL_TRUE;
    for (const cl_kernel_exec_info kind : {CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                           CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                           CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL})
      FALX_CL(clSetKernelExecInfo, kernel, kind, sizeof yes, &yes);
  }

  bool needs_block_list() const override { return false; }

private:
  cl_platform_id platform_;
  FALX_EXTENSION(clHostMemAllocINTEL);
  FALX_EXTENSION(clDeviceMemAllocINTEL);
  FALX_EXTENSION(clSharedMemAllocINTEL);
  FALX_EXTENSION(clMemFreeINTEL);
  FALX_EXTENSION(clEnqueueMemcpyINTEL);
  FALX_EXTENSION(clEnqueueMemFillINTEL);
  FALX_EXTENSION(clSetKernelArgMemPointerINTEL);
};

} // namespace

std::unique_ptr<memory_model> make_intel_usm(cl_platform_id platform) {
  return std::make_unique<intel_usm>(platform);
}

} // namespace falx::adapter::opencl
