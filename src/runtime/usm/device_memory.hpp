#pragma once

#include "runtime/usm/allocate.hpp"
#include "support/log.hpp"

namespace falx::runtime {

/// Device memory that the runtime itself uses. Its owner keeps it until that use has finished.
class device_memory : public shared_object {
public:
  device_memory(context_impl& context, device_impl& device, std::size_t bytes,
                std::size_t alignment = 0)
      : context_(&context),
        data_(allocate(context, &device, sycl::usm::alloc::device, bytes, alignment)) {}
  /// Takes an allocation over.
  device_memory(context_impl& context, void* data) : context_(&context), data_(data) {}
  ~device_memory() override {
    try {
      deallocate(*context_, data_);
    } catch (const sycl::exception& failure) {
      log::warn(failure.what());
    }
  }

  std::byte* data() const { return static_cast<std::byte*>(data_); }

private:
  const ref<context_impl> context_;
  void* const data_;
};

} // namespace falx::runtime
