#include "runtime/usm/device_globals.hpp"

#include "abi/launch.hpp"
#include "runtime/check/check.hpp"

#include <algorithm>
#include <map>

namespace falx::runtime {
namespace {

std::uint64_t serial_of(const sycl::detail::device_global_slot& slot) {
  static std::atomic<std::uint64_t> seen{0};
  const std::atomic_ref serial(slot.serial);
  std::uint64_t none = 0;
  if (serial == none) serial.compare_exchange_strong(none, ++seen);
  return serial;
}

/// A context's copies. They are not in its allocation table, so the program cannot free them.
class global_table : public context_attachment {
public:
  explicit global_table(context_impl& context) : context_(context) {}
  ~global_table() override {
    for (const auto& [key, copy] : copies_) urUSMFree(context_.handle(), copy.data);
  }

  std::byte* find(device_impl& device, const sycl::detail::device_global_slot& slot,
                  std::size_t bytes) {
    const std::pair key(serial_of(slot), device.handle());
    const std::lock_guard lock(mutex_);
    auto found = copies_.find(key);
    if (found == copies_.end())
      found = copies_.try_emplace(key, &device, upload(device, &slot, bytes)).first;
    return found->second.data;
  }

private:
  struct device_copy {
    ref<device_impl> device;
    std::byte* data;
  };

  std::byte* upload(device_impl& device, const void* object, std::size_t bytes) {
    ur::queue queue;
    FALX_UR(device, urQueueCreate, context_.handle(), device.handle(), nullptr, queue.out());
    // A type's alignment divides its size.
    const std::uint32_t alignment =
        std::clamp<std::size_t>(bytes & -bytes, abi::max_alignment, abi::greatest_alignment);
    const ur_usm_desc_t request{UR_STRUCTURE_TYPE_USM_DESC, nullptr, 0, alignment};
    void* memory = nullptr;
    FALX_UR(device, urUSMDeviceAlloc, context_.handle(), device.handle(), &request, nullptr, bytes,
            &memory);
    try {
      FALX_UR(device, urEnqueueUSMMemcpy, queue.get(), true, memory, object, bytes, 0, nullptr,
              nullptr);
    } catch (...) {
      urUSMFree(context_.handle(), memory);
      throw;
    }
    check::note_allocation(memory, bytes);
    return static_cast<std::byte*>(memory);
  }

  context_impl& context_;
  std::mutex mutex_;
  std::map<std::pair<std::uint64_t, ur_device_handle_t>, device_copy> copies_;
};

} // namespace

std::byte* device_copy_of(context_impl& context, device_impl& device,
                          const sycl::detail::device_global_slot& slot, std::size_t bytes) {
  return context.attachment<global_table>(attachment_slot::buffers).find(device, slot, bytes);
}

} // namespace falx::runtime
