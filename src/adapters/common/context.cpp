#include "adapters/common/context.hpp"

#include "adapters/common/executable.hpp"
#include "adapters/common/program.hpp"
#include "adapters/common/queue.hpp"

#include <algorithm>
#include <bit>
#include <exception>

namespace falx::adapter {

context::context(std::span<device* const> members)
    : devices(members.begin(), members.end()),
      uses_host_memory(std::all_of(members.begin(), members.end(), [](device* member) {
        return (member->target().flags & UR_FALX_TARGET_FLAG_HOST_MEMORY) != 0;
      })) {}

ref<program> context::make_program_from_il(std::span<const std::uint8_t>) {
  unsupported("programs in an intermediate language");
}

std::unique_ptr<executable> context::make_executable(device&, const std::deque<command>&, bool) {
  return nullptr;
}

ref<queue> context::adopt_queue(ur_native_handle_t native, device*, ur_queue_flags_t, bool) {
  return from_own_native<queue>(native);
}

ref<event> context::adopt_event(ur_native_handle_t native, bool) {
  return from_own_native<event>(native);
}

ref<program> context::adopt_program(ur_native_handle_t native, bool) {
  return from_own_native<program>(native);
}

allocation context::inspect(void* address) {
  if (const auto block = allocations_.find(address)) return block->entry;
  throw failure(UR_RESULT_ERROR_INVALID_VALUE, "the address is in no allocation of this context");
}

void* context::allocate(allocation request) {
  if (request.size == 0) throw failure(UR_RESULT_ERROR_INVALID_USM_SIZE, "cannot allocate 0 bytes");
  if (request.alignment != 0 && !std::has_single_bit(request.alignment))
    throw failure(UR_RESULT_ERROR_INVALID_VALUE, "the alignment ", request.alignment,
                  " is not a power of two");
  if (request.owner && !holds(*request.owner))
    throw failure(UR_RESULT_ERROR_INVALID_DEVICE, "the device is not in the context");

  request.address = allocate_block(request);
  if (!request.address)
    throw failure(request.type == UR_USM_TYPE_HOST ? UR_RESULT_ERROR_OUT_OF_HOST_MEMORY
                                                   : UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY,
                  "there is no room for ", request.size, " bytes");
  allocations_.add(request.address, request.size, request);
  return request.address;
}

void context::free(void* address) {
  const auto block = allocations_.remove(address);
  if (!block)
    throw failure(UR_RESULT_ERROR_INVALID_VALUE,
                  "no allocation of this context starts at the address, or it is already free");
  free_block(block->entry);
}

void context::finish() {
  std::optional<failure> first;
  busy.visit([&](queue& each) {
    try {
      each.finish();
    } catch (const failure& cause) {
      if (!first) first = cause;
    }
    return true;
  });
  if (first) throw failure(*first);
}

void context::add_deleter(ur_context_extended_deleter_t deleter, void* data) {
  const std::lock_guard lock(mutex_);
  deleters_.emplace_back(deleter, data);
}

bool context::holds(const device& candidate) const {
  for (const device* level = &candidate; level; level = level->parent.get())
    for (const ref<device>& member : devices)
      if (member.get() == level) return true;
  return false;
}

void context::destroy() noexcept {
  for (const auto& [deleter, data] : deleters_) deleter(data);
  for (const auto& block : allocations_.remove_all()) free_block(block.entry);
  delete this;
}

} // namespace falx::adapter
