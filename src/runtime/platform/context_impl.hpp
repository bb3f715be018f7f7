#pragma once

#include "runtime/platform/allocation_table.hpp"
#include "runtime/platform/device_impl.hpp"

#include <sycl/context.hpp>

#include <atomic>
#include <memory>

namespace falx::runtime {

/// What another part of the runtime keeps for a context. It dies before the UR context does, and
/// must hold no ref to the context.
class context_attachment {
public:
  virtual ~context_attachment() = default;
};

enum class attachment_slot { kernels, reports, queues, buffers, count };

class context_impl : public shared_object {
public:
  /// Throws errc::invalid unless there are devices and they share a platform. With a `handle`, it
  /// wraps that context instead of creating one.
  context_impl(std::vector<ref<device_impl>> devices, ref<error_sink> handler,
               sycl::property_list properties, ur::context handle = {});
  ~context_impl() override;

  ur_context_handle_t handle() const { return handle_.get(); }
  platform_impl& platform() const { return devices_.front()->platform(); }
  const std::vector<ref<device_impl>>& devices() const { return devices_; }
  /// Whether the device is one of the context's, or descends from one.
  bool contains(const device_impl& device) const;
  /// May be null.
  const ref<error_sink>& async_handler() const { return handler_; }
  const sycl::property_list& properties() const { return properties_; }
  /// No other context of the process ever has this number, as it may have this address.
  std::uint64_t serial() const { return serial_; }

  allocation_table& allocations() { return allocations_; }

  /// The slot's T, which the first call constructs from the context. Later calls take no lock.
  template <class T> T& attachment(attachment_slot slot) {
    auto& stored = attachments_[static_cast<std::size_t>(slot)];
    if (!stored.load(std::memory_order_acquire)) {
      const std::lock_guard lock(attaching_);
      if (!stored.load(std::memory_order_relaxed))
        stored.store(new T(*this), std::memory_order_release);
    }
    return static_cast<T&>(*stored.load(std::memory_order_relaxed));
  }

private:
  std::vector<ref<device_impl>> devices_;
  ref<error_sink> handler_;
  sycl::property_list properties_;
  ur::context handle_;
  std::uint64_t serial_;
  allocation_table allocations_;
  std::recursive_mutex attaching_;
  std::array<std::atomic<context_attachment*>, static_cast<std::size_t>(attachment_slot::count)>
      attachments_{};
};

/// The context that a queue on the device uses unless it is given another.
ref<context_impl> default_context(device_impl& device);

} // namespace falx::runtime
