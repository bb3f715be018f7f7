// Allocation and release as commands. In a graph, the graph owns the memory.
#pragma once

#include <sycl/queue.hpp>
#include <sycl/usm.hpp>

namespace sycl::ext::oneapi::experimental {

/// Throws errc::memory_allocation where sycl::malloc would give a null pointer.
FALX_API void* async_malloc(handler& group, usm::alloc kind, std::size_t bytes);
FALX_API void* async_malloc(const queue& target, usm::alloc kind, std::size_t bytes);
FALX_API void async_free(handler& group, void* pointer);
FALX_API void async_free(const queue& target, void* pointer);

} // namespace sycl::ext::oneapi::experimental
