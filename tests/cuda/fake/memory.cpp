#include "cuda/fake/state.hpp"
#include "support/immortal.hpp"

#include <sys/mman.h>

#include <cstring>

namespace {

enum class kind { device, managed, pinned };

std::byte* map_pages(std::size_t size, int protection) {
  void* pages = mmap(nullptr, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  require(pages != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
  return static_cast<std::byte*>(pages);
}

/// Like the real driver's, an allocation is aligned to this and no more.
constexpr std::size_t misalignment = 256;

struct block : counted {
  block(kind made_of, std::size_t bytes)
      : type(made_of), size(bytes), owned(true),
        contents(map_pages(size + misalignment, PROT_READ | PROT_WRITE) + misalignment),
        address(type == kind::device ? map_pages(size + misalignment, PROT_NONE) + misalignment
                                     : contents) {}
  block(std::byte* registered, std::size_t bytes)
      : type(kind::pinned), size(bytes), owned(false), contents(registered), address(registered) {}
  ~block() {
    if (owned) munmap(contents - misalignment, size + misalignment);
    if (address != contents) munmap(address - misalignment, size + misalignment);
  }

  const kind type;
  const std::size_t size;
  const bool owned;
  std::byte* const contents;
  std::byte* const address;
  const int device = current_device();
};

std::map<const void*, std::unique_ptr<block>>& blocks() {
  static falx::immortal<std::map<const void*, std::unique_ptr<block>>> all;
  return *all;
}

const block* find(const void* address) {
  const auto after = blocks().upper_bound(address);
  if (after == blocks().begin()) return nullptr;
  const block& before = *std::prev(after)->second;
  return address < before.address + before.size ? &before : nullptr;
}

std::size_t free_bytes() {
  std::size_t left = memory_bytes;
  for (const auto& [address, used] : blocks())
    if (used->type == kind::device && used->device == current_device()) left -= used->size;
  return left;
}

int allocate(const char* name, kind type, void** address, std::size_t size) {
  return call(name, [&] {
    require(size > 0);
    require(size <= (type == kind::device ? free_bytes() : 4 * memory_bytes),
            CUDA_ERROR_OUT_OF_MEMORY);
    auto made = std::make_unique<block>(type, size);
    *address = made->address;
    blocks().emplace(*address, std::move(made));
  });
}

int release(const char* name, void* address, bool pinned) {
  return call(name, [&] {
    require(blocks().contains(address) && (find(address)->type == kind::pinned) == pinned);
    drain_all();
    blocks().erase(address);
  });
}

std::size_t extent(const box_copy& box, const box_copy::side& side) {
  return ((box.depth - 1) * side.rows_per_slice + box.height - 1) * side.pitch + box.width;
}

std::byte* start_of(const box_copy& box, const box_copy::side& side) {
  if (find(side.address)) return reach(side.address, extent(box, side));
  return static_cast<std::byte*>(const_cast<void*>(side.address));
}

/// With pageable memory it waits for the stream, except for a small upload, which it buffers.
void copy(box_copy box, stream_handle stream) {
  box.from = in_plain_memory(box, box.from);
  box.to = in_plain_memory(box, box.to);
  if (find(box.to.address) && !find(box.from.address) && extent(box, box.from) <= (64 << 10)) {
    const std::byte* first = start_of(box, box.from);
    return enqueue(stream, [box = box, data = std::vector(first, first + extent(box, box.from))] {
      box_copy buffered = box;
      buffered.from.address = data.data();
      prepare_copy(buffered)();
    });
  }
  enqueue(stream, prepare_copy(box));
  if (!find(box.to.address) || !find(box.from.address)) drain(stream);
}

int fill(const char* name, stream_handle stream, void* to, std::size_t pitch, unsigned value,
         std::size_t element_bytes, std::size_t count, std::size_t height) {
  return call(
      name, [&] { enqueue(stream, prepare_fill(to, pitch, value, element_bytes, count, height)); });
}

} // namespace

namespace falx::test::fake_cuda {

std::byte* reach(const void* address, std::size_t size) {
  const block* home = find(address);
  require(home);
  const std::size_t offset = static_cast<const std::byte*>(address) - home->address;
  require(size <= home->size - offset);
  return home->contents + offset;
}

bool is_managed(const void* address) {
  return find(address) && find(address)->type == kind::managed;
}

work prepare_copy(const box_copy& box) {
  for (const box_copy::side& side : {box.from, box.to}) {
    require(side.pitch >= box.width && side.rows_per_slice >= box.height);
    start_of(box, side);
  }
  return [box] {
    for (std::size_t slice = 0; slice < box.depth; ++slice)
      for (std::size_t row = 0; row < box.height; ++row) {
        const auto at = [&](const box_copy::side& side) {
          return start_of(box, side) + (slice * side.rows_per_slice + row) * side.pitch;
        };
        std::memmove(at(box.to), at(box.from), box.width);
      }
  };
}

work prepare_fill(void* to, std::size_t pitch, unsigned value, std::size_t element_bytes,
                  std::size_t count, std::size_t height) {
  const std::size_t width = count * element_bytes;
  require(reinterpret_cast<std::uintptr_t>(to) % element_bytes == 0);
  require(height == 1 || (pitch % element_bytes == 0 && pitch >= width));
  const std::size_t size = (height - 1) * pitch + width;
  reach(to, size);
  return [=] {
    std::byte* const first = reach(to, size);
    for (std::size_t row = 0; row < height; ++row)
      for (std::size_t offset = 0; offset < width; offset += element_bytes)
        std::memcpy(first + row * pitch + offset, &value, element_bytes);
  };
}

} // namespace falx::test::fake_cuda

int cuMemGetInfo_v2(std::size_t* available, std::size_t* total) {
  return call(__func__, [&] {
    *available = free_bytes();
    *total = memory_bytes;
  });
}

int cuMemAlloc_v2(void** address, std::size_t size) {
  return allocate(__func__, kind::device, address, size);
}

int cuMemAllocManaged(void** address, std::size_t size, unsigned) {
  return allocate(__func__, kind::managed, address, size);
}

int cuMemAllocHost_v2(void** address, std::size_t size) {
  return allocate(__func__, kind::pinned, address, size);
}

int cuMemFree_v2(void* address) { return release(__func__, address, false); }

int cuMemFreeHost(void* address) { return release(__func__, address, true); }

int cuMemHostRegister_v2(void* address, std::size_t size, unsigned) {
  return call(__func__, [&] {
    auto* const first = static_cast<std::byte*>(address);
    require(!find(first) && blocks().lower_bound(first) == blocks().lower_bound(first + size));
    blocks().emplace(first, std::make_unique<block>(first, size));
  });
}

int cuMemHostGetDevicePointer_v2(void** on_device, void* address, unsigned) {
  return call(__func__, [&] { *on_device = reach(address, 1); });
}

int cuMemHostUnregister(void* address) { return release(__func__, address, true); }

int cuPointerGetAttributes(unsigned count, const int* attributes, void* const* values,
                           const void* address) {
  return call(__func__, [&] {
    const block* home = find(address);
    for (unsigned index = 0; home && index < count; ++index) {
      const auto give = [&](auto value) {
        std::memcpy(values[index], static_cast<const void*>(&value), sizeof value);
      };
      switch (attributes[index]) {
      case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        give(home->type == kind::pinned ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
        break;
      case CU_POINTER_ATTRIBUTE_IS_MANAGED: give(int{home->type == kind::managed}); break;
      case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: give(home->device); break;
      case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: give(home->address); break;
      case CU_POINTER_ATTRIBUTE_RANGE_SIZE: give(home->size); break;
      default: require(false);
      }
    }
  });
}

int cuMemcpyAsync(void* to, const void* from, std::size_t size, stream_handle stream) {
  const auto side = [size](const void* address) {
    return box_copy::side{.address = address, .pitch = size, .rows_per_slice = 1};
  };
  return call(__func__, [&] { copy({side(from), side(to), size, 1, 1}, stream); });
}

int cuMemcpy3DAsync_v2(const box_copy* box, stream_handle stream) {
  return call(__func__, [&] { copy(*box, stream); });
}

#define FALX_DEFINE_FILLS(bits, type)                                                              \
  int cuMemsetD##bits##Async(void* to, type value, std::size_t count, stream_handle stream) {      \
    return fill(__func__, stream, to, 0, value, sizeof value, count, 1);                           \
  }                                                                                                \
  int cuMemsetD2D##bits##Async(void* to, std::size_t pitch, type value, std::size_t count,         \
                               std::size_t height, stream_handle stream) {                         \
    return fill(__func__, stream, to, pitch, value, sizeof value, count, height);                  \
  }
FALX_DEFINE_FILLS(8, unsigned char)
FALX_DEFINE_FILLS(16, unsigned short)
FALX_DEFINE_FILLS(32, unsigned)

int cuMemPrefetchAsync_v2(const void* address, std::size_t size, memory_location, unsigned,
                          stream_handle) {
  return call(__func__, [&] { reach(address, size); });
}

int cuMemAdvise_v2(const void* address, std::size_t size, int, memory_location) {
  return call(__func__, [&] { reach(address, size); });
}
