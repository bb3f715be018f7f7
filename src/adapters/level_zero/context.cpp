#include "adapters/level_zero/context.hpp"

#include "adapters/common/backend.hpp"
#include "adapters/level_zero/generation.hpp"
#include "adapters/level_zero/graph.hpp"
#include "adapters/level_zero/program.hpp"
#include "adapters/spirv/launch.hpp"

namespace falx::adapter::level_zero {

context::context(std::span<adapter::device* const> members, owned<ze_context_handle_t> handle)
    : adapter::context(members), handle_(std::move(handle)) {
  for (adapter::device* member : members) {
    auto* const gpu = static_cast<device*>(member)->id;
    signals_.try_emplace(member, id(), gpu, generation::uses_counter_events);
    plain_signals_.try_emplace(member, id(), gpu, false);
  }
}

ref<adapter::queue> context::make_queue(adapter::device& target, ur_queue_flags_t flags) {
  return generation::make_queue(*this, static_cast<device&>(target), flags);
}

ref<adapter::queue> context::adopt_queue(ur_native_handle_t native, adapter::device* target,
                                         ur_queue_flags_t flags, bool given) {
  if (!target && devices.size() == 1) target = devices.front().get();
  if (!target || !holds(*target))
    throw failure(UR_RESULT_ERROR_INVALID_DEVICE, "name the queue's device, one of the context's");
  return generation::adopt_queue(*this, static_cast<device&>(*target), flags, native, given);
}

ref<adapter::event> context::adopt_event(ur_native_handle_t native, bool given) {
  return make<event>(*this,
                     std::make_shared<signal>(signal{take<ze_event_handle_t>(native, given)}));
}

ref<adapter::program>
context::make_program(std::span<adapter::device* const> targets,
                      std::span<const std::span<const std::uint8_t>> binaries) {
  return make<program>(*this, targets, binaries);
}

ref<adapter::program> context::make_program_from_il(std::span<const std::uint8_t> il) {
  return spirv::program_for_all(*this, il);
}

std::unique_ptr<executable>
context::make_executable(adapter::device& target, const std::deque<command>& commands, bool timed) {
  if (timed) return nullptr;
  return std::make_unique<graph>(*this, static_cast<device&>(target), commands);
}

void* context::allocate_block(const allocation& request) {
  const auto& target = static_cast<device&>(request.owner ? *request.owner : *devices.front());
  const std::uint64_t usual_limit = target.general.maxMemAllocSize;
  const bool is_huge = request.size > usual_limit;
  const std::uint64_t limit = is_huge && static_cast<platform&>(target.home).lifts_size_limit
                                  ? target.memory_bytes()
                                  : usual_limit;
  if (request.size > limit)
    throw failure(UR_RESULT_ERROR_INVALID_USM_SIZE, "cannot allocate ", request.size,
                  " bytes at once; the device's limit is ", limit);
  const std::size_t alignment = std::max<std::size_t>(request.alignment, abi::max_alignment);
  const ze_relaxed_allocation_limits_exp_desc_t any_size{
      ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC, nullptr,
      ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
  const void* const extra = is_huge ? &any_size : nullptr;
  const ze_host_mem_alloc_desc_t on_host{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC,
                                         request.type == UR_USM_TYPE_HOST ? extra : nullptr};
  const ze_device_mem_alloc_desc_t on_device{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, extra};
  void* memory = nullptr;
  if (request.type == UR_USM_TYPE_HOST)
    FALX_ZE(zeMemAllocHost, id(), &on_host, request.size, alignment, &memory);
  else if (request.type == UR_USM_TYPE_DEVICE)
    FALX_ZE(zeMemAllocDevice, id(), &on_device, request.size, alignment, target.id, &memory);
  else
    FALX_ZE(zeMemAllocShared, id(), &on_device, &on_host, request.size, alignment, target.id,
            &memory);
  return memory;
}

void context::free_block(const allocation& block) noexcept {
  log_if_it_fails([&] {
    // Any kernel in flight may reach any block.
    finish();
    FALX_ZE(zeMemFree, id(), block.address);
  });
}

} // namespace falx::adapter::level_zero
