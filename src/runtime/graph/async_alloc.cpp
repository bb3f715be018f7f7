#include "runtime/graph/graph_impl.hpp"

#include <sycl/ext/oneapi/experimental/async_alloc.hpp>

namespace sycl::ext::oneapi::experimental {

using namespace ::falx::runtime;

namespace {

/// The caller holds graph_mutex().
graph_impl* graph_of(const command_group& group) {
  return group.building ? group.building : group.queue->recording_to.load();
}

} // namespace

void* async_malloc(handler& in, usm::alloc kind, std::size_t bytes) {
  command_group& group = impl_of(in);
  group.set_action(no_action{});
  group.allocates = true;
  if (kind == usm::alloc::unknown)
    fail(errc::invalid, "async_malloc needs host, device or shared memory");
  if (bytes == 0) return nullptr;

  const std::lock_guard lock(graph_mutex());
  graph_impl* const graph = graph_of(group);
  if (!graph)
    return allocate(group.context, kind == usm::alloc::host ? nullptr : &group.device, kind, bytes);
  if (kind != usm::alloc::device) fail(errc::invalid, "a graph can own only device memory");
  return graph->allocate(bytes, group.queue);
}

void async_free(handler& in, void* pointer) {
  command_group& group = impl_of(in);
  group.set_action(no_action{});
  group.frees = true;
  if (!pointer) return;

  const std::lock_guard lock(graph_mutex());
  if (graph_impl* const graph = graph_of(group)) {
    graph->free(pointer, group.queue);
    return;
  }
  const auto known = group.context.allocations().find(pointer);
  if (!known || known->start != reinterpret_cast<std::uintptr_t>(pointer))
    fail(errc::invalid, "async_free: the pointer starts no allocation of this context");
  group.work.kept = new device_memory(group.context, pointer);
}

void* async_malloc(const queue& target, usm::alloc kind, std::size_t bytes) {
  void* pointer = nullptr;
  queue(target).submit([&](handler& group) { pointer = async_malloc(group, kind, bytes); });
  return pointer;
}

void async_free(const queue& target, void* pointer) {
  queue(target).submit([&](handler& group) { async_free(group, pointer); });
}

} // namespace sycl::ext::oneapi::experimental
