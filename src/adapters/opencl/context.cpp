#include "adapters/opencl/context.hpp"

#include "adapters/common/backend.hpp"
#include "adapters/opencl/program.hpp"
#include "adapters/opencl/queue.hpp"
#include "adapters/spirv/launch.hpp"

#include <algorithm>

namespace falx::adapter::opencl {

context::context(std::span<adapter::device* const> members, owned<cl_context> handle)
    : adapter::context(members), memory(static_cast<device*>(members.front())->memory()),
      handle_(std::move(handle)) {}

ref<adapter::queue> context::make_queue(adapter::device& target, ur_queue_flags_t flags) {
  if (!static_cast<device&>(target).has_memory(UR_DEVICE_INFO_USM_DEVICE_SUPPORT))
    unsupported("memory that pointers name");
  const cl_command_queue_properties properties =
      flags & UR_QUEUE_FLAG_PROFILING_ENABLE ? CL_QUEUE_PROFILING_ENABLE : 0;
  return make<queue>(
      *this, target, flags,
      owned<cl_command_queue>(FALX_CL_MAKE(clCreateCommandQueue, id(), id_of(target), properties)));
}

ref<adapter::queue> context::adopt_queue(ur_native_handle_t native, adapter::device*,
                                         ur_queue_flags_t flags, bool given) {
  owned<cl_command_queue> handle = take(native, given, clRetainCommandQueue);
  const auto target = devices.front()->home.adopt_device(
      to_native(ask<cl_device_id>(clGetCommandQueueInfo, handle.get(), CL_QUEUE_DEVICE)));
  if (!target || !holds(*target))
    throw failure(UR_RESULT_ERROR_INVALID_QUEUE, "the queue's device is not in the context");
  return make<queue>(*this, *target, flags, std::move(handle));
}

ref<adapter::event> context::adopt_event(ur_native_handle_t native, bool given) {
  owned<cl_event> handle = take(native, given, clRetainEvent);
  auto* const source = ask<cl_command_queue>(clGetEventInfo, handle.get(), CL_EVENT_COMMAND_QUEUE);
  if (!source) return make<event>(*this, std::move(handle));
  FALX_CL(clFlush, source);
  return make<event>(static_cast<queue&>(*adopt_queue(to_native(source), nullptr, 0, false)),
                     UR_COMMAND_EVENTS_WAIT, nullptr, std::move(handle));
}

ref<adapter::program>
context::make_program(std::span<adapter::device* const> targets,
                      std::span<const std::span<const std::uint8_t>> binaries) {
  return make<program>(*this, targets, binaries);
}

ref<adapter::program> context::make_program_from_il(std::span<const std::uint8_t> il) {
  return spirv::program_for_all(*this, il);
}

ref<adapter::program> context::adopt_program(ur_native_handle_t native, bool given) {
  return program::adopt(*this, take(native, given, clRetainProgram));
}

std::vector<void*> context::blocks() {
  const std::lock_guard lock(mutex_);
  std::vector<void*> starts;
  starts.reserve(blocks_.size());
  for (const auto& [address, start] : blocks_) starts.push_back(start);
  return starts;
}

void* context::allocate_block(const allocation& request) {
  const auto& target = static_cast<device&>(request.owner ? *request.owner : *devices.front());
  if (!target.has_memory(UR_DEVICE_INFO_USM_DEVICE_SUPPORT))
    unsupported("memory that pointers name");
  const std::size_t alignment = std::max(request.alignment, block_alignment);
  const auto limit = target.get<cl_ulong>(target.is_intel_gpu() && memory.lifts_size_limit()
                                              ? CL_DEVICE_GLOBAL_MEM_SIZE
                                              : CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  if (request.size > limit)
    throw failure(UR_RESULT_ERROR_INVALID_USM_SIZE, "cannot allocate ", request.size,
                  " bytes at once; the device's limit is ", limit);
  std::size_t room = request.size + (alignment - block_alignment);
  void* const start = memory.allocate(id(), target.id, request.type, room);
  if (!start) return nullptr;
  void* address = start;
  std::align(alignment, request.size, address, room);
  const std::lock_guard lock(mutex_);
  blocks_[address] = start;
  return address;
}

void context::free_block(const allocation& block) noexcept {
  log_if_it_fails([&] {
    // A driver may refer to any block from any command in flight.
    finish();
    const std::lock_guard lock(mutex_);
    memory.free(id(), blocks_.extract(block.address).mapped());
  });
}

} // namespace falx::adapter::opencl
