#include "adapters/opencl/program.hpp"
#include "adapters/spirv/launch.hpp"

namespace falx::adapter::opencl {
namespace {

struct argument_setter {
  void value(cl_uint index, std::span<const std::byte> bytes) const {
    FALX_CL(clSetKernelArg, handle, index, bytes.size(), bytes.data());
  }
  void pointer(cl_uint index, const void* address) const {
    owner.memory.set_argument(handle, index, address);
  }
  void local(cl_uint index, std::size_t size) const {
    FALX_CL(clSetKernelArg, handle, index, size, nullptr);
  }
  void large_closure(cl_uint index, std::span<const std::byte> bytes) {
    auto* const buffer =
        FALX_CL_MAKE(clCreateBuffer, owner.id(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                     bytes.size(), const_cast<std::byte*>(bytes.data()));
    closure.reset(buffer);
    FALX_CL(clSetKernelArg, handle, index, sizeof(cl_mem), &buffer);
  }

  const context& owner;
  cl_kernel handle;
  /// The driver keeps it from the enqueue on.
  owned<cl_mem> closure;
};

} // namespace

kernel::kernel(program& owner, std::string kernel_name, std::vector<owned<cl_kernel>> handles)
    : adapter::kernel(owner, std::move(kernel_name)), context_(static_cast<context&>(*owner.home)),
      handles_(std::move(handles)) {
  for (const auto& handle : handles_) context_.memory.expose(handle.get(), {});
  // Once arguments are set, the driver counts their local memory with the kernel's own.
  for (const ref<adapter::device>& target : owner.devices) {
    const auto own = ask<cl_ulong>(clGetKernelWorkGroupInfo, handle_for(*target), id_of(*target),
                                   CL_KERNEL_LOCAL_MEM_SIZE);
    const auto all = static_cast<device&>(*target).get<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
    rooms_to_pad_.push_back(all - std::min(all, own));
  }
}

cl_kernel kernel::handle_for(const adapter::device& target) const {
  return handles_[static_cast<program&>(*home).index_of(target)].get();
}

kernel_facts kernel::facts(adapter::device& target) {
  const auto get = [&]<class Answer>(cl_kernel_work_group_info query, Answer) {
    return ask<Answer>(clGetKernelWorkGroupInfo, handle_for(target), id_of(target), query);
  };
  const auto& subject = static_cast<device&>(target);
  kernel_facts found{.max_group_size = get(CL_KERNEL_WORK_GROUP_SIZE, std::size_t{}),
                     .preferred_group_multiple =
                         get(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, std::size_t{}),
                     .required_group_size = get(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, extent{}),
                     .local_bytes = get(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong{}),
                     .private_bytes = get(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong{})};
  found.best_group_size =
      std::min<std::size_t>(found.max_group_size, target.type == UR_DEVICE_TYPE_CPU ? 1024 : 256);
  if (subject.sub_group_sizes().back() > 1) {
    std::size_t size = 0;
    FALX_CL(clGetKernelSubGroupInfo, handle_for(target), subject.id,
            CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof found.max_group_size,
            &found.max_group_size, sizeof size, &size, nullptr);
    found.sub_group_size = size;
  }
  return found;
}

void kernel::enqueue(cl_command_queue queue, const adapter::device& target,
                     const launch_operation& operation, ordering order) {
  const abi::launch_block& block = *operation.block;
  const standard_launch* const standard = operation.standard;
  if (standard && standard->cooperative) unsupported("cooperative launches");
  const extent local = spirv::group_size_of(operation);
  const extent global{local[0] * block.grid[0], local[1] * block.grid[1], local[2] * block.grid[2]};

  auto* const handle = handle_for(target);
  const std::lock_guard lock(mutex_);
  argument_setter setter{context_, handle};
  spirv::set_arguments(operation, setter,
                       rooms_to_pad_[static_cast<program&>(*home).index_of(target)]);
  if (context_.memory.needs_block_list()) context_.memory.expose(handle, context_.blocks());
  FALX_CL(clEnqueueNDRangeKernel, queue, handle, global.size(),
          standard ? standard->global_offset.data() : nullptr, global.data(), local.data(),
          order.wait_count, order.waits, order.signal);
}

} // namespace falx::adapter::opencl
