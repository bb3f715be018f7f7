// Device memory is a coarse-grained buffer, which the host never maps. Host and shared memory are
// fine-grained buffers.
#include "adapters/opencl/memory.hpp"

namespace falx::adapter::opencl {
namespace {

cl_device_svm_capabilities capabilities_of(cl_device_id device) {
  return ask<cl_device_svm_capabilities>(clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES);
}

class svm final : public memory_model {
public:
  ur_device_usm_access_capability_flags_t access(cl_device_id device,
                                                 ur_device_info_t query) const override {
    constexpr auto plain = UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ACCESS |
                           UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_ACCESS;
    constexpr auto concurrent = UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_CONCURRENT_ACCESS;
    constexpr auto atomic = UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_CONCURRENT_ACCESS;
    const cl_device_svm_capabilities has = capabilities_of(device);
    if (query == UR_DEVICE_INFO_USM_DEVICE_SUPPORT)
      return has & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER ? plain : 0;
    if (query == UR_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT ||
        !(has & CL_DEVICE_SVM_FINE_GRAIN_BUFFER))
      return 0;
    return plain | concurrent | (has & CL_DEVICE_SVM_ATOMICS ? atomic : 0);
  }

  void* allocate(cl_context context, cl_device_id device, ur_usm_type_t type,
                 std::size_t size) const override {
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
    if (type != UR_USM_TYPE_DEVICE) {
      flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER;
      if (capabilities_of(device) & CL_DEVICE_SVM_ATOMICS) flags |= CL_MEM_SVM_ATOMICS;
    }
    return clSVMAlloc(context, flags, size, block_alignment);
  }

  void free(cl_context context, void* block) const override { clSVMFree(context, block); }

  void copy(cl_command_queue queue, void* to, const void* from, std::size_t size,
            ordering order) const override {
    FALX_CL(clEnqueueSVMMemcpy, queue, CL_FALSE, to, from, size, order.wait_count, order.waits,
            order.signal);
  }

  void fill(cl_command_queue queue, void* to, std::span<const std::byte> pattern, std::size_t size,
            ordering order) const override {
    FALX_CL(clEnqueueSVMMemFill, queue, to, pattern.data(), pattern.size(), size, order.wait_count,
            order.waits, order.signal);
  }

  void set_argument(cl_kernel kernel, cl_uint index, const void* address) const override {
    FALX_CL(clSetKernelArgSVMPointer, kernel, index, address);
  }

  void expose(cl_kernel kernel, std::span<void* const> blocks) const override {
    if (!blocks.empty())
      FALX_CL(clSetKernelExecInfo, kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, blocks.size_bytes(),
              blocks.data());
  }

  bool needs_block_list() const override { return true; }
};

} // namespace

std::unique_ptr<memory_model> make_svm() { return std::make_unique<svm>(); }

} // namespace falx::adapter::opencl
