#include "runtime/usm/allocate.hpp"

#include "runtime/check/check.hpp"

#include <bit>
#include <limits>

namespace falx::runtime {

void* allocate(context_impl& context, device_impl* device, sycl::usm::alloc kind, std::size_t bytes,
               std::size_t alignment) {
  if (alignment != 0 &&
      (!std::has_single_bit(alignment) || alignment > std::numeric_limits<std::uint32_t>::max()))
    fail(errc::memory_allocation, "an alignment must be a power of two below 4 GiB, not ",
         alignment);
  if (bytes > std::numeric_limits<std::ptrdiff_t>::max())
    fail(errc::memory_allocation, "the size of the allocation overflows");

  const ur_usm_desc_t request{UR_STRUCTURE_TYPE_USM_DESC, nullptr, 0,
                              static_cast<std::uint32_t>(alignment)};
  // A gap keeps pointers that are meant for one allocation out of its neighbours, and so lets
  // kernels assume that the two are apart. Very many small allocations go without.
  const bool affords_gap = bytes >= 8 * pointer_reach || context.allocations().size() < 4096;
  const std::size_t padded = bytes + (affords_gap ? pointer_reach : 0) + 1;
  void* memory = nullptr;
  try {
    if (kind == sycl::usm::alloc::host)
      FALX_UR(context.platform(), urUSMHostAlloc, context.handle(), &request, nullptr, padded,
              &memory);
    else if (kind == sycl::usm::alloc::device)
      FALX_UR(*device, urUSMDeviceAlloc, context.handle(), device->handle(), &request, nullptr,
              padded, &memory);
    else
      FALX_UR(*device, urUSMSharedAlloc, context.handle(), device->handle(), &request, nullptr,
              padded, &memory);
  } catch (const sycl::exception& failure) {
    fail(errc::memory_allocation, "cannot allocate ", bytes, " bytes: ", failure.what());
  }
  check::note_allocation(memory, bytes);
  context.allocations().add(memory, bytes, {kind, device});
  return memory;
}

void deallocate(context_impl& context, void* pointer) {
  if (!pointer) return;
  if (!context.allocations().remove(pointer))
    fail(errc::invalid,
         context.allocations().find(pointer)
             ? "sycl::free: the pointer is inside an allocation, not at its start"
             : "sycl::free: the pointer was freed already, or does not come from this context");
  if (!check::note_release(context, pointer))
    FALX_UR(context.platform(), urUSMFree, context.handle(), pointer);
}

} // namespace falx::runtime
