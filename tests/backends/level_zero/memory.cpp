// Device memory lies in one range of addresses, which is readable only while a command runs.
#include "backends/level_zero/driver.hpp"
#include "support/immortal.hpp"

#include <bit>
#include <map>

#include <sys/mman.h>

struct _ze_context_handle_t {};

namespace falx::test::ze {
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t device_range = std::size_t{1} << 40;
constexpr int mapping_flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

struct block : resource {
  std::size_t size;
  ze_memory_type_t type;
  ze_device_handle_t device;
};

struct memory_state {
  std::map<char*, block, std::greater<>> blocks;
  char* const start =
      static_cast<char*>(mmap(nullptr, device_range, PROT_NONE, mapping_flags, -1, 0));
  /// Addresses are never used twice.
  char* end = start;
  int protection = PROT_NONE;
};

memory_state& memory() {
  static immortal<memory_state> instance;
  return *instance;
}

std::pair<char* const, block>* block_of(const void* address) {
  const auto found = memory().blocks.lower_bound(static_cast<const char*>(address));
  return found != memory().blocks.end() && address < found->first + found->second.size ? &*found
                                                                                       : nullptr;
}

std::size_t round_up(std::size_t size, std::size_t step) { return (size + step - 1) / step * step; }

void allocate(ze_memory_type_t type, std::size_t size, std::size_t alignment,
              ze_device_handle_t device, void** out) {
  if (size == 0 || size > max_allocation) throw refusal{ZE_RESULT_ERROR_UNSUPPORTED_SIZE};
  require(alignment == 0 || std::has_single_bit(alignment), "an alignment is no power of two",
          ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT);
  alignment = std::max(alignment, page);
  memory_state& all = memory();
  if (type == ZE_MEMORY_TYPE_DEVICE) {
    *out = all.end += -reinterpret_cast<std::uintptr_t>(all.end) % alignment;
    all.end += round_up(size, page);
    mprotect(*out, size, all.protection);
  } else {
    *out = std::aligned_alloc(alignment, round_up(size, alignment));
  }
  all.blocks.emplace(static_cast<char*>(*out), block{{}, size, type, device});
}

void allocate_host(ze_context_handle_t, const void*, std::size_t size, std::size_t alignment,
                   void** out) {
  allocate(ZE_MEMORY_TYPE_HOST, size, alignment, nullptr, out);
}

void allocate_device(ze_context_handle_t, const void*, std::size_t size, std::size_t alignment,
                     ze_device_handle_t device, void** out) {
  allocate(ZE_MEMORY_TYPE_DEVICE, size, alignment, device, out);
}

void allocate_shared(ze_context_handle_t, const void*, const void*, std::size_t size,
                     std::size_t alignment, ze_device_handle_t device, void** out) {
  allocate(ZE_MEMORY_TYPE_SHARED, size, alignment, device, out);
}

void free_block(ze_context_handle_t, void* address) {
  const auto found = memory().blocks.find(static_cast<char*>(address));
  require(found != memory().blocks.end(), "what is freed is no allocation");
  require(!found->second.is_busy(), "memory is freed while the device uses it",
          ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE);
  if (found->second.type == ZE_MEMORY_TYPE_DEVICE)
    madvise(address, found->second.size, MADV_DONTNEED);
  else
    std::free(address);
  memory().blocks.erase(found);
}

void describe_block(ze_context_handle_t, const void* address,
                    ze_memory_allocation_properties_t* out, ze_device_handle_t* device) {
  const auto* found = block_of(address);
  out->type = found ? found->second.type : ZE_MEMORY_TYPE_UNKNOWN;
  out->id = found ? reinterpret_cast<std::uintptr_t>(found->first) : 0;
  out->pageSize = page;
  if (device) *device = found ? found->second.device : nullptr;
}

void range_of(ze_context_handle_t, const void* address, void** start, std::size_t* size) {
  const auto* found = block_of(address);
  if (!found) throw refusal{ZE_RESULT_ERROR_INVALID_ARGUMENT};
  if (start) *start = found->first;
  if (size) *size = found->second.size;
}

void create_context(ze_driver_handle_t, const ze_context_desc_t*, ze_context_handle_t* out) {
  *out = new _ze_context_handle_t;
}

void destroy_context(ze_context_handle_t context) { delete context; }

} // namespace

void open_device_memory(bool is_open) {
  memory_state& all = memory();
  all.protection = is_open ? PROT_READ | PROT_WRITE : PROT_NONE;
  mprotect(all.start, all.end - all.start, all.protection);
}

void use_memory(command& user, const void* address, std::size_t size) {
  const auto* found = block_of(address);
  if (!found)
    return require(address < memory().start || address >= memory().end,
                   "a command uses freed device memory");
  require(static_cast<const char*>(address) + size <= found->first + found->second.size,
          "a command reaches beyond an allocation");
  user.uses.push_back(found->second.token);
}

FALX_ZE_TABLE(Context, context) {
  table.pfnCreate = entry<create_context>();
  table.pfnDestroy = entry<destroy_context>();
  table.pfnMakeMemoryResident = ignore;
}

FALX_ZE_TABLE(Mem, mem) {
  table.pfnAllocHost = entry<allocate_host>();
  table.pfnAllocDevice = entry<allocate_device>();
  table.pfnAllocShared = entry<allocate_shared>();
  table.pfnFree = entry<free_block>();
  table.pfnGetAllocProperties = entry<describe_block>();
  table.pfnGetAddressRange = entry<range_of>();
}

} // namespace falx::test::ze
