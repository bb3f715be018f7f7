#include "adapters/cuda_hip/context.hpp"

#include "adapters/cuda_hip/graph.hpp"
#include "adapters/cuda_hip/program.hpp"
#include "adapters/cuda_hip/queue.hpp"

namespace falx::adapter::cuda_hip {

context::context(std::span<adapter::device* const> members, driver::memory_kind shared_kind)
    : adapter::context(members), memory_(first_device(), shared_kind, busy) {}

ref<adapter::queue> context::make_queue(adapter::device& target, ur_queue_flags_t flags) {
  return make<queue>(*this, as_gpu(target), flags);
}

ref<adapter::program>
context::make_program(std::span<adapter::device* const> targets,
                      std::span<const std::span<const std::uint8_t>> binaries) {
  return make<program>(*this, targets, binaries);
}

std::unique_ptr<executable>
context::make_executable(adapter::device& target, const std::deque<command>& commands, bool timed) {
  const auto scope = as_gpu(target).enter();
  return make_graph(*this, as_gpu(target), commands, timed);
}

ref<adapter::queue> context::adopt_queue(ur_native_handle_t native, adapter::device* target,
                                         ur_queue_flags_t flags, bool owned) {
  const auto stream = reinterpret_cast<stream_handle>(native);
  return make<queue>(*this, target ? as_gpu(*target) : device_of(stream), flags, stream, owned);
}

device& context::device_of(stream_handle stream) const {
  const auto scope = first_device().enter();
  const context_scope streams_own(driver::context_of(stream));
  device& found = as_gpu(*first_device().home.devices.at(driver::current_device()));
  if (!holds(found))
    throw failure(UR_RESULT_ERROR_INVALID_DEVICE, "the stream's device is not in the context");
  return found;
}

ref<adapter::event> context::adopt_event(ur_native_handle_t native, bool owned) {
  const auto handle = reinterpret_cast<event_handle>(native);
  const std::scoped_lock lock(exported_mutex_);
  if (const auto own = exported_.find(handle); own != exported_.end() && own->second->try_retain())
    return ref<event>::adopt(own->second);
  return make<event>(*this, handle, owned);
}

void context::remember(event& exported) {
  const std::scoped_lock lock(exported_mutex_);
  exported_[exported.end()] = &exported;
}

void context::forget(event& exported) noexcept {
  const std::scoped_lock lock(exported_mutex_);
  exported_.erase(exported.end());
}

bool context::pin(void* address, std::size_t size) {
  const auto scope = first_device().enter();
  return driver::pin(address, size);
}

void context::unpin(void* address) noexcept {
  const auto scope = first_device().enter();
  driver::unpin(address);
}

ref<adapter::program> context::adopt_program(ur_native_handle_t native, bool owned) {
  return make<program>(*this, &first_device(), reinterpret_cast<module_handle>(native), owned);
}

allocation context::inspect(void* address) {
  if (const auto own = allocations().find(address)) return own->entry;
  const auto scope = first_device().enter();
  const driver::memory_block block = driver::locate(address);
  allocation foreign{.address = block.start, .size = block.size, .type = UR_USM_TYPE_HOST};
  switch (block.kind) {
  case driver::memory_kind::pageable: return adapter::context::inspect(address);
  case driver::memory_kind::pinned: return foreign;
  case driver::memory_kind::device: foreign.type = UR_USM_TYPE_DEVICE; break;
  case driver::memory_kind::managed: foreign.type = UR_USM_TYPE_SHARED; break;
  }
  foreign.owner = first_device().home.devices.at(block.device).get();
  return foreign;
}

ur_native_handle_t context::native() {
  return reinterpret_cast<ur_native_handle_t>(first_device().primary().handle);
}

} // namespace falx::adapter::cuda_hip
