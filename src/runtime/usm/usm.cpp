// The public USM functions.
#include "runtime/usm/allocate.hpp"
#include "support/log.hpp"

#include <sycl/queue.hpp>
#include <sycl/usm_allocator.hpp>

#include <algorithm>

namespace sycl {

using namespace ::falx::runtime;

namespace {

void* allocate_or_null(context_impl& owner, device_impl* target, usm::alloc kind, std::size_t bytes,
                       std::size_t alignment) {
  if (bytes == 0) return nullptr;
  try {
    return allocate(owner, target, kind, bytes, alignment);
  } catch (const exception& failure) {
    // A null pointer is all that the specification lets the program learn.
    ::falx::log::warn(failure.what());
    return nullptr;
  }
}

} // namespace

void detail::require_usm(const device& target, const context& owner, usm::alloc kind) {
  if (kind == usm::alloc::host) {
    if (!std::ranges::any_of(impl_of(owner)->devices(), [](const auto& each) {
          return each->has(aspect::usm_host_allocations);
        }))
      fail(errc::feature_not_supported,
           "no device of the context has aspect::usm_host_allocations");
    return;
  }
  const device_impl& device = *impl_of(target);
  if (!impl_of(owner)->contains(device))
    fail(errc::invalid, device.description(), " is not in the allocation's context");
  const aspect needed =
      kind == usm::alloc::device ? aspect::usm_device_allocations : aspect::usm_shared_allocations;
  if (!device.has(needed))
    fail(errc::feature_not_supported, device.description(), " lacks aspect::", name_of(needed));
}

context detail::context_of(const queue& target) { return target.get_context(); }
device detail::device_of(const queue& target) { return target.get_device(); }

void* aligned_alloc(std::size_t alignment, std::size_t bytes, const device& target,
                    const context& owner, usm::alloc kind, const property_list&) {
  if (kind == usm::alloc::unknown) return nullptr;
  detail::require_usm(target, owner, kind);
  return allocate_or_null(*impl_of(owner),
                          kind == usm::alloc::host ? nullptr : impl_of(target).get(), kind, bytes,
                          alignment);
}

void* aligned_alloc(std::size_t alignment, std::size_t bytes, const queue& target, usm::alloc kind,
                    const property_list& properties) {
  return aligned_alloc(alignment, bytes, target.get_device(), target.get_context(), kind,
                       properties);
}

void* aligned_alloc_host(std::size_t alignment, std::size_t bytes, const context& owner,
                         const property_list& properties) {
  return aligned_alloc(alignment, bytes, device(from_impl, impl_of(owner)->devices().front()),
                       owner, usm::alloc::host, properties);
}

void free(void* pointer, const context& owner) {
  send_held_launches();
  deallocate(*impl_of(owner), pointer);
}

void free(void* pointer, const queue& owner) { free(pointer, owner.get_context()); }

usm::alloc get_pointer_type(const void* pointer, const context& owner) {
  const auto found = impl_of(owner)->allocations().find(pointer);
  return found ? found->entry.kind : usm::alloc::unknown;
}

device get_pointer_device(const void* pointer, const context& owner) {
  const auto found = impl_of(owner)->allocations().find(pointer);
  if (!found)
    fail(errc::invalid, "get_pointer_device: the pointer is in no USM allocation of this context");
  return {from_impl, found->entry.device ? found->entry.device : impl_of(owner)->devices().front()};
}

} // namespace sycl
