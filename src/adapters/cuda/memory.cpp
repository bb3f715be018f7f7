// The binding's allocations, copies and fills.
#include "adapters/cuda/library.hpp"
#include "adapters/cuda/parameters.hpp"
#include "adapters/cuda_hip/driver.hpp"

namespace falx::adapter::cuda_hip::driver {

using namespace cuda;

namespace {

struct known_advice {
  ur_usm_advice_flags_t flags;
  int advice;
  int place = CU_MEM_LOCATION_TYPE_DEVICE;
};

constexpr known_advice advice_table[] = {
    {UR_USM_ADVICE_FLAG_SET_READ_MOSTLY, CU_MEM_ADVISE_SET_READ_MOSTLY},
    {UR_USM_ADVICE_FLAG_CLEAR_READ_MOSTLY | UR_USM_ADVICE_FLAG_DEFAULT,
     CU_MEM_ADVISE_UNSET_READ_MOSTLY},
    {UR_USM_ADVICE_FLAG_SET_PREFERRED_LOCATION, CU_MEM_ADVISE_SET_PREFERRED_LOCATION},
    {UR_USM_ADVICE_FLAG_SET_PREFERRED_LOCATION_HOST, CU_MEM_ADVISE_SET_PREFERRED_LOCATION,
     CU_MEM_LOCATION_TYPE_HOST},
    {UR_USM_ADVICE_FLAG_CLEAR_PREFERRED_LOCATION |
         UR_USM_ADVICE_FLAG_CLEAR_PREFERRED_LOCATION_HOST | UR_USM_ADVICE_FLAG_DEFAULT,
     CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION},
    {UR_USM_ADVICE_FLAG_SET_ACCESSED_BY_DEVICE, CU_MEM_ADVISE_SET_ACCESSED_BY},
    {UR_USM_ADVICE_FLAG_CLEAR_ACCESSED_BY_DEVICE | UR_USM_ADVICE_FLAG_DEFAULT,
     CU_MEM_ADVISE_UNSET_ACCESSED_BY},
    {UR_USM_ADVICE_FLAG_SET_ACCESSED_BY_HOST, CU_MEM_ADVISE_SET_ACCESSED_BY,
     CU_MEM_LOCATION_TYPE_HOST},
    {UR_USM_ADVICE_FLAG_CLEAR_ACCESSED_BY_HOST | UR_USM_ADVICE_FLAG_DEFAULT,
     CU_MEM_ADVISE_UNSET_ACCESSED_BY, CU_MEM_LOCATION_TYPE_HOST}};

} // namespace

void* allocate(memory_kind kind, std::size_t size) {
  void* address = nullptr;
  if (kind == memory_kind::device)
    cuMemAlloc_v2.unless(CUDA_ERROR_OUT_OF_MEMORY, &address, size);
  else if (kind == memory_kind::managed)
    cuMemAllocManaged.unless(CUDA_ERROR_OUT_OF_MEMORY, &address, size, CU_MEM_ATTACH_GLOBAL);
  else // With unified addressing, every device reaches it at this address.
    cuMemAllocHost_v2.unless(CUDA_ERROR_OUT_OF_MEMORY, &address, size);
  return address;
}

void free(memory_kind kind, void* address) noexcept {
  (kind == memory_kind::pinned ? cuMemFreeHost : cuMemFree_v2).attempt(address);
}

std::size_t free_memory() {
  std::size_t available = 0;
  std::size_t total = 0;
  cuMemGetInfo_v2(&available, &total);
  return available;
}

bool pin(void* address, std::size_t size) noexcept {
  constexpr unsigned portable_and_mapped = 3;
  if (cuMemHostRegister_v2.attempt(address, size, portable_and_mapped) != CUDA_SUCCESS)
    return false;
  void* on_device = nullptr;
  cuMemHostGetDevicePointer_v2.attempt(&on_device, address, 0);
  if (on_device != address) unpin(address);
  return on_device == address;
}

void unpin(void* address) noexcept { cuMemHostUnregister.attempt(address); }

memory_block locate(const void* address) {
  constexpr int attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                                CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  int type = 0;
  int managed = 0;
  memory_block block{};
  void* const values[] = {&type, &managed, &block.start, &block.size, &block.device};
  cuPointerGetAttributes(std::size(attributes), attributes, values, address);
  if (managed)
    block.kind = memory_kind::managed;
  else if (type == CU_MEMORYTYPE_DEVICE)
    block.kind = memory_kind::device;
  else if (type == CU_MEMORYTYPE_HOST)
    block.kind = memory_kind::pinned;
  return block;
}

void copy(stream_handle stream, const copy_operation& box) {
  if (box.linear()) return cuMemcpyAsync(box.to, box.from, box.width, stream);
  const box_copy parameters = as_box(box);
  cuMemcpy3DAsync_v2(&parameters, stream);
}

bool fills_rows_at_once(std::uint32_t) { return true; }

void fill(stream_handle stream, const element_fill& rows) {
  const auto set = [&](const auto& one_row, const auto& many_rows) {
    if (rows.height == 1)
      one_row(rows.to, rows.value, rows.count, stream);
    else
      many_rows(rows.to, rows.pitch, rows.value, rows.count, rows.height, stream);
  };
  switch (rows.element_bytes) {
  case 1: return set(cuMemsetD8Async, cuMemsetD2D8Async);
  case 2: return set(cuMemsetD16Async, cuMemsetD2D16Async);
  default: return set(cuMemsetD32Async, cuMemsetD2D32Async);
  }
}

void hint(stream_handle stream, int device, const hint_operation& range) noexcept {
  if (range.advice == 0)
    cuMemPrefetchAsync_v2.attempt(range.address, range.size, {CU_MEM_LOCATION_TYPE_DEVICE, device},
                                  0, stream);
  for (const known_advice& known : advice_table)
    if (range.advice & known.flags)
      cuMemAdvise_v2.attempt(range.address, range.size, known.advice, {known.place, device});
}

} // namespace falx::adapter::cuda_hip::driver
