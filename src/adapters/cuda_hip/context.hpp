#pragma once

#include "adapters/common/context.hpp"
#include "adapters/cuda_hip/allocator.hpp"

namespace falx::adapter::cuda_hip {

class event;

/// Uses each device's primary context, from the first time that it needs the device.
class context final : public adapter::context {
public:
  context(std::span<adapter::device* const> members, driver::memory_kind shared_kind);

  ref<adapter::queue> make_queue(adapter::device& target, ur_queue_flags_t flags) override;
  ref<adapter::program>
  make_program(std::span<adapter::device* const> targets,
               std::span<const std::span<const std::uint8_t>> binaries) override;
  std::unique_ptr<executable> make_executable(adapter::device& target,
                                              const std::deque<command>& commands,
                                              bool timed) override;
  ref<adapter::queue> adopt_queue(ur_native_handle_t native, adapter::device* target,
                                  ur_queue_flags_t flags, bool owned) override;
  ref<adapter::event> adopt_event(ur_native_handle_t native, bool owned) override;
  ref<adapter::program> adopt_program(ur_native_handle_t native, bool owned) override;
  allocation inspect(void* address) override;
  bool pin(void* address, std::size_t size) override;
  void unpin(void* address) noexcept override;
  /// The primary context of the first device.
  ur_native_handle_t native() override;

  allocator& memory() { return memory_; }
  /// Lets adopt_event() find the event behind a native handle.
  void remember(event& exported);
  void forget(event& exported) noexcept;

private:
  void* allocate_block(const allocation& request) override { return memory_.allocate(request); }
  void free_block(const allocation& block) noexcept override { memory_.free(block); }
  device& device_of(stream_handle stream) const;
  device& first_device() const { return as_gpu(*devices.front()); }

  allocator memory_;
  std::mutex exported_mutex_;
  std::unordered_map<event_handle, event*> exported_;
};

} // namespace falx::adapter::cuda_hip
