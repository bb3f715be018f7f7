#include "adapters/opencl/program.hpp"
#include "adapters/spirv/launch.hpp"

#include <pthread.h>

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

/// PoCL keeps the private memory of a whole group on a thread's stack, and does not look whether it
/// fits. Other drivers report what they cannot hold.
std::size_t private_bytes_of_group(const adapter::device& target) {
  if (target.type != UR_DEVICE_TYPE_CPU || target.home.name != "Portable Computing Language")
    return SIZE_MAX;
  std::size_t stack_bytes = 0;
  pthread_attr_t defaults;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &stack_bytes);
  pthread_attr_destroy(&defaults);
  return stack_bytes - stack_bytes / 8;
}

failure too_much_private_memory(const std::string& kernel, const adapter::device& target,
                                std::size_t items) {
  return failure(UR_RESULT_ERROR_OUT_OF_RESOURCES, "the kernel needs ",
                 items * abi::spirv::private_bytes_in(kernel),
                 " bytes of private memory for a work-group of ", items, ", and the limit is ",
                 private_bytes_of_group(target));
}

} // namespace

kernel::kernel(program& owner, std::string kernel_name, std::vector<owned<cl_kernel>> handles)
    : adapter::kernel(owner, std::move(kernel_name)), context_(static_cast<context&>(*owner.home)) {
  const std::size_t private_bytes = std::max<std::size_t>(abi::spirv::private_bytes_in(name), 1);
  for (owned<cl_kernel>& handle : handles) {
    auto& target = static_cast<device&>(*owner.devices[forms_.size()]);
    if (spirv::accesses_indirectly(name)) context_.memory.expose(handle.get(), {});
    // Once arguments are set, the driver counts their local memory with the kernel's own.
    const auto own =
        ask<cl_ulong>(clGetKernelWorkGroupInfo, handle.get(), target.id, CL_KERNEL_LOCAL_MEM_SIZE);
    const auto all = target.get<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
    const std::size_t most_items = private_bytes_of_group(target) / private_bytes;
    if (most_items == 0) throw too_much_private_memory(name, target, 1);
    forms_.push_back({std::move(handle), all - std::min(all, own), most_items});
  }
}

const kernel::form& kernel::form_for(const adapter::device& target) const {
  return forms_[home->index_of(target)];
}

kernel_facts kernel::facts(adapter::device& target) {
  const form& chosen = form_for(target);
  const auto get = [&]<class Answer>(cl_kernel_work_group_info query, Answer) {
    return ask<Answer>(clGetKernelWorkGroupInfo, chosen.handle.get(), id_of(target), query);
  };
  const auto& subject = static_cast<device&>(target);
  kernel_facts found{
      .max_group_size = std::min(get(CL_KERNEL_WORK_GROUP_SIZE, std::size_t{}), chosen.most_items),
      .preferred_group_multiple = get(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, std::size_t{}),
      .required_group_size = get(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, extent{}),
      .local_bytes = get(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong{}),
      .private_bytes = get(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong{})};
  found.best_group_size =
      std::min<std::size_t>(found.max_group_size, target.type == UR_DEVICE_TYPE_CPU ? 1024 : 256);
  if (subject.sub_group_sizes().back() > 1) {
    std::size_t size = 0;
    FALX_CL(clGetKernelSubGroupInfo, chosen.handle.get(), subject.id,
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

  const form& chosen = form_for(target);
  if (const std::size_t items = local[0] * local[1] * local[2]; items > chosen.most_items)
    throw too_much_private_memory(name, target, items);
  auto* const handle = chosen.handle.get();
  const std::lock_guard lock(mutex_);
  argument_setter setter{context_, handle};
  spirv::set_arguments(operation, setter, chosen.room_to_pad);
  if (context_.memory.needs_block_list() && spirv::accesses_indirectly(name))
    context_.memory.expose(handle, context_.blocks());
  FALX_CL(clEnqueueNDRangeKernel, queue, handle, global.size(),
          standard ? standard->global_offset.data() : nullptr, global.data(), local.data(),
          order.wait_count, order.waits, order.signal);
}

} // namespace falx::adapter::opencl
