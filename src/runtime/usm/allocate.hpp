// USM for the user, and for the runtime's own buffers and scratch memory.
#pragma once

#include "runtime/platform/context_impl.hpp"

namespace falx::runtime {

/// Allocates and enters the result in the context's table. `device` is null for host memory, and an
/// `alignment` of 0 asks for the usual one. Throws errc::memory_allocation, with the cause.
void* allocate(context_impl& context, device_impl* device, sycl::usm::alloc kind, std::size_t bytes,
               std::size_t alignment = 0);

/// Throws errc::invalid unless `pointer` is null or starts a live allocation of the context.
void deallocate(context_impl& context, void* pointer);

/// Set once launches are held back. An adapter keeps freed memory from reuse only for the work that
/// it has been given, so sycl::free calls this first.
inline std::atomic<void (*)()> before_free;

inline void send_held_launches() {
  if (const auto send = before_free.load()) send();
}

} // namespace falx::runtime
