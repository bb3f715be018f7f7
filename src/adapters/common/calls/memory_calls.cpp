// Buffers, USM and its pools.
#include "adapters/common/calls/boundary.hpp"

namespace falx::adapter::calls {
namespace {

void create_buffer(context& owner, ur_mem_flags_t flags, std::size_t size,
                   const ur_buffer_properties_t* properties, ur_mem_handle_t* out) {
  *out = buffer::create(owner, flags, size, properties ? properties->pHost : nullptr).detach();
}

void partition_buffer(buffer& whole, ur_mem_flags_t flags, ur_buffer_create_type_t,
                      const ur_buffer_region_t* region, ur_mem_handle_t* out) {
  *out = whole.partition(flags, region->origin, region->size).detach();
}

void buffer_native_handle(buffer& subject, device*, ur_native_handle_t* out) {
  *out = subject.native();
}

void adopt_buffer(ur_native_handle_t native, context& owner,
                  const ur_mem_native_properties_t* properties, ur_mem_handle_t* out) {
  *out = buffer::adopt(owner, reinterpret_cast<void*>(native), owns_native(properties)).detach();
}

bool buffer_info(buffer& subject, ur_mem_info_t query, answer out) {
  switch (query) {
  case UR_MEM_INFO_SIZE: return out.as<std::size_t>(subject.size);
  case UR_MEM_INFO_CONTEXT: return out.as<ur_context_handle_t>(subject.home.get());
  case UR_MEM_INFO_REFERENCE_COUNT: return out.as<std::uint32_t>(subject.references());
  default: return false;
  }
}

/// Pools share their context's allocator, which does any caching. One only labels its blocks, and
/// clears them if asked to.
struct usm_pool : object<ur_usm_pool_handle_t_> {
  usm_pool(context& owner, bool zero) : home(&owner), zeroes_blocks(zero) {}

  const ref<context> home;
  const bool zeroes_blocks;
};

void create_pool(context& owner, const ur_usm_pool_desc_t* description, ur_usm_pool_handle_t* out) {
  *out = new usm_pool(owner, description->flags & UR_USM_POOL_FLAG_ZERO_INITIALIZE_BLOCK);
}

bool pool_info(usm_pool& subject, ur_usm_pool_info_t query, answer out) {
  switch (query) {
  case UR_USM_POOL_INFO_REFERENCE_COUNT: return out.as<std::uint32_t>(subject.references());
  case UR_USM_POOL_INFO_CONTEXT: return out.as<ur_context_handle_t>(subject.home.get());
  default: return false;
  }
}

template <ur_usm_type_t type>
void allocate(context& owner, device* target, const ur_usm_desc_t* description, usm_pool* pool,
              std::size_t size, void** out) {
  *out = owner.allocate({nullptr, size, description ? description->align : 0, type, target, pool});
  if (!pool || !pool->zeroes_blocks) return;
  constexpr std::byte zero{};
  const ref<queue> cleaner = owner.make_queue(target ? *target : *owner.devices.front(), 0);
  cleaner->fill({*out, {&zero, 1}, size, 1, size}, {UR_COMMAND_USM_FILL});
  cleaner->finish();
}

void allocate_on_host(context& owner, const ur_usm_desc_t* description, usm_pool* pool,
                      std::size_t size, void** out) {
  allocate<UR_USM_TYPE_HOST>(owner, nullptr, description, pool, size, out);
}

void free_usm(context& owner, void* address) { owner.free(address); }

bool allocation_info(context& owner, const void* address, ur_usm_alloc_info_t query, answer out) {
  const auto found = owner.allocations().find(address);
  const allocation block = found ? found->entry : allocation{};
  if (query == UR_USM_ALLOC_INFO_TYPE) return out.as<ur_usm_type_t>(block.type);
  if (!block.address)
    throw failure(UR_RESULT_ERROR_INVALID_VALUE, "the address is in no allocation of this context");
  switch (query) {
  case UR_USM_ALLOC_INFO_BASE_PTR: return out.as<void*>(block.address);
  case UR_USM_ALLOC_INFO_SIZE: return out.as<std::size_t>(block.size);
  case UR_USM_ALLOC_INFO_DEVICE: return out.as<ur_device_handle_t>(block.owner);
  case UR_USM_ALLOC_INFO_POOL: return out.as<ur_usm_pool_handle_t>(block.pool);
  default: return false;
  }
}

void copy_now(context& owner, void* to, const void* from, std::size_t size) {
  if (size == 0) throw failure(UR_RESULT_ERROR_INVALID_SIZE, "cannot copy 0 bytes");
  const ref<queue> copier = owner.make_queue(*owner.devices.front(), 0);
  copier->copy({to, from, size}, {UR_COMMAND_USM_MEMCPY});
  copier->finish();
}

} // namespace

void add_memory_calls(ur_dditable_t& table) {
  table.Mem.pfnBufferCreate = entry<create_buffer>();
  table.Mem.pfnBufferPartition = entry<partition_buffer>();
  table.Mem.pfnRetain = entry<retain<buffer>>();
  table.Mem.pfnRelease = entry<release<buffer>>();
  table.Mem.pfnGetNativeHandle = entry<buffer_native_handle>();
  table.Mem.pfnBufferCreateWithNativeHandle = entry<adopt_buffer>();
  table.Mem.pfnGetInfo = entry<buffer_info>();

  table.USM.pfnHostAlloc = entry<allocate_on_host>();
  table.USM.pfnDeviceAlloc = entry<allocate<UR_USM_TYPE_DEVICE>>();
  table.USM.pfnSharedAlloc = entry<allocate<UR_USM_TYPE_SHARED>>();
  table.USM.pfnFree = entry<free_usm>();
  table.USM.pfnGetMemAllocInfo = entry<allocation_info>();
  table.USM.pfnPoolCreate = entry<create_pool>();
  table.USM.pfnPoolRetain = entry<retain<usm_pool>>();
  table.USM.pfnPoolRelease = entry<release<usm_pool>>();
  table.USM.pfnPoolGetInfo = entry<pool_info>();
  table.USMExp.pfnContextMemcpyExp = entry<copy_now>();
}

} // namespace falx::adapter::calls
