// The binding's allocations, copies and fills.
#include "adapters/cuda_hip/driver.hpp"
#include "adapters/hip/library.hpp"

namespace falx::adapter::cuda_hip::driver {

using namespace hip;

void* allocate(memory_kind kind, std::size_t size) {
  void* address = nullptr;
  if (kind == memory_kind::device)
    hipMalloc.unless(hipErrorOutOfMemory, &address, size);
  else if (kind == memory_kind::managed)
    hipMallocManaged.unless(hipErrorOutOfMemory, &address, size, hipMemAttachGlobal);
  else
    hipHostMalloc.unless(hipErrorOutOfMemory, &address, size,
                         hipHostMallocPortable | hipHostMallocCoherent);
  return address;
}

void free(memory_kind kind, void* address) noexcept {
  (kind == memory_kind::pinned ? hipHostFree : hipFree).attempt(address);
}

std::size_t free_memory() {
  std::size_t available = 0;
  std::size_t total = 0;
  hipMemGetInfo(&available, &total);
  return available;
}

bool pin(void* address, std::size_t size) noexcept {
  if (hipHostRegister.attempt(address, size, hipHostRegisterPortable | hipHostRegisterMapped) !=
      hipSuccess)
    return false;
  void* on_device = nullptr;
  hipHostGetDevicePointer.attempt(&on_device, address, 0);
  if (on_device != address) unpin(address);
  return on_device == address;
}

void unpin(void* address) noexcept { hipHostUnregister.attempt(address); }

memory_block locate(const void* address) {
  pointer_attributes found{};
  if (!hipPointerGetAttributes.unless(hipErrorInvalidValue, &found, address) ||
      found.type == memory_type::unregistered)
    return {};
  memory_block block{.kind = memory_kind::pinned, .device = found.device};
  if (found.type == memory_type::device) block.kind = memory_kind::device;
  if (found.type == memory_type::managed || found.managed != 0) block.kind = memory_kind::managed;
  hipMemGetAddressRange.attempt(&block.start, &block.size, address);
  return block;
}

void copy(stream_handle stream, const copy_operation& box) {
  if (box.linear()) return hipMemcpyAsync(box.to, box.from, box.width, hipMemcpyDefault, stream);
  const auto row = [&](pitches pitch) { return box.height > 1 ? pitch.row : box.width; };
  for (std::size_t slice = 0; slice < box.depth; ++slice)
    hipMemcpy2DAsync(static_cast<char*>(box.to) + slice * box.to_pitch.slice, row(box.to_pitch),
                     static_cast<const char*>(box.from) + slice * box.from_pitch.slice,
                     row(box.from_pitch), box.width, box.height, hipMemcpyDefault, stream);
}

const texture_units* textures() { return nullptr; }

bool fills_rows_at_once(std::uint32_t element_bytes) { return element_bytes == 1; }

void fill(stream_handle stream, const element_fill& rows) {
  const auto value = static_cast<int>(rows.value);
  if (rows.height > 1)
    return hipMemset2DAsync(rows.to, rows.pitch, value, rows.count, rows.height, stream);
  switch (rows.element_bytes) {
  case 1: return hipMemsetD8Async(rows.to, value, rows.count, stream);
  case 2: return hipMemsetD16Async(rows.to, value, rows.count, stream);
  default: return hipMemsetD32Async(rows.to, value, rows.count, stream);
  }
}

void hint(stream_handle stream, int device, const hint_operation& range) noexcept {
  if (range.advice == 0) hipMemPrefetchAsync.attempt(range.address, range.size, device, stream);
}

} // namespace falx::adapter::cuda_hip::driver
