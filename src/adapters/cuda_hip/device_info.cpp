// Of these queries, only the free memory needs a context.
#include "adapters/cuda_hip/device.hpp"
#include "adapters/cuda_hip/platform.hpp"

namespace falx::adapter::cuda_hip {
namespace {

using usm_access = ur_device_usm_access_capability_flags_t;

usm_access access_flags(bool concurrent, bool atomic_with_host) {
  usm_access flags = UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ACCESS;
  if (concurrent) flags |= UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_CONCURRENT_ACCESS;
  if (atomic_with_host)
    flags |= UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_ACCESS |
             UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_CONCURRENT_ACCESS;
  return flags;
}

usm_access host_access(const device& subject) {
  return access_flags(true, subject.facts.host_atomics);
}

usm_access shared_access(const device& subject) {
  if (subject.family().shared_memory_kind() == driver::memory_kind::pinned)
    return host_access(subject);
  if (!subject.facts.managed_memory) return 0;
  const bool concurrent = subject.facts.concurrent_managed_access;
  return access_flags(concurrent, concurrent);
}

bool describe_identity(const device& subject, ur_device_info_t query, const answer& out) {
  const driver::device_facts& facts = subject.facts;
  const driver::identity& identity = subject.family().identity;
  switch (query) {
  case UR_DEVICE_INFO_NAME: return out.text(facts.name);
  case UR_DEVICE_INFO_VENDOR_ID: return out.as<std::uint32_t>(identity.vendor_id);
  case UR_DEVICE_INFO_DEVICE_ID: return out.as<std::uint32_t>(facts.id);
  case UR_DEVICE_INFO_UUID: return out.list<std::uint8_t>(facts.uuid);
  case UR_DEVICE_INFO_PCI_ADDRESS: return out.text(facts.pci_address);
  case UR_DEVICE_INFO_DRIVER_VERSION: return out.text(identity.version_text);
  case UR_DEVICE_INFO_VERSION:
  case UR_DEVICE_INFO_BACKEND_RUNTIME_VERSION: return out.text(facts.capability);
  default: return false;
  }
}

bool describe_memory(device& subject, ur_device_info_t query, const answer& out) {
  const driver::device_facts& facts = subject.facts;
  switch (query) {
  case UR_DEVICE_INFO_GLOBAL_MEM_SIZE: return out.as<std::uint64_t>(facts.memory_bytes);
  case UR_DEVICE_INFO_MAX_MEM_ALLOC_SIZE: {
    // The driver keeps a part for its context, code and threads' stacks, and for any display.
    const std::size_t kept = std::min(facts.memory_bytes / 4, std::size_t{2} << 30);
    return out.as<std::uint64_t>(facts.memory_bytes - kept);
  }
  case UR_DEVICE_INFO_GLOBAL_MEM_FREE: {
    const auto scope = subject.enter();
    return out.as<std::uint64_t>(driver::free_memory());
  }
  case UR_DEVICE_INFO_GLOBAL_MEM_CACHE_SIZE: return out.as<std::uint64_t>(facts.cache_bytes);
  case UR_DEVICE_INFO_GLOBAL_MEM_CACHELINE_SIZE: return out.as<std::uint32_t>(128);
  case UR_DEVICE_INFO_MAX_CONSTANT_BUFFER_SIZE: return out.as<std::uint64_t>(facts.constant_bytes);
  case UR_DEVICE_INFO_LOCAL_MEM_SIZE: return out.as<std::uint64_t>(facts.local_bytes);
  case UR_DEVICE_INFO_LOCAL_MEM_TYPE:
    return out.as<ur_device_local_mem_type_t>(UR_DEVICE_LOCAL_MEM_TYPE_LOCAL);
  case UR_DEVICE_INFO_ERROR_CORRECTION_SUPPORT: return out.flag(facts.corrects_errors);
  case UR_DEVICE_INFO_HOST_UNIFIED_MEMORY: return out.flag(facts.integrated);
  case UR_DEVICE_INFO_MEMORY_BUS_WIDTH: return out.as<std::uint32_t>(facts.memory_bus_bits);
  case UR_DEVICE_INFO_MEMORY_CLOCK_RATE:
    return out.as<std::uint32_t>(driver::clocks(subject.ordinal).memory_khz / 1000);
  case UR_DEVICE_INFO_MAX_MEMORY_BANDWIDTH: {
    const std::uint64_t transfers_per_second = 2000ULL * driver::clocks(subject.ordinal).memory_khz;
    return out.as<std::uint64_t>(transfers_per_second * facts.memory_bus_bits / 8);
  }
  case UR_DEVICE_INFO_USM_DEVICE_SUPPORT: return out.as<usm_access>(access_flags(true, true));
  case UR_DEVICE_INFO_USM_HOST_SUPPORT: return out.as<usm_access>(host_access(subject));
  case UR_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT:
  case UR_DEVICE_INFO_USM_CROSS_SHARED_SUPPORT: return out.as<usm_access>(shared_access(subject));
  case UR_DEVICE_INFO_USM_P2P_SUPPORT_EXP:
  case UR_DEVICE_INFO_GLOBAL_VARIABLE_SUPPORT: return out.flag(true);
  default: return false;
  }
}

bool describe_execution(const device& subject, ur_device_info_t query, const answer& out) {
  const driver::device_facts& facts = subject.facts;
  switch (query) {
  case UR_DEVICE_INFO_MAX_COMPUTE_UNITS: return out.as<std::uint32_t>(facts.compute_units);
  case UR_DEVICE_INFO_MAX_CLOCK_FREQUENCY:
    return out.as<std::uint32_t>(driver::clocks(subject.ordinal).core_khz / 1000);
  case UR_DEVICE_INFO_MAX_WORK_GROUP_SIZE: return out.as<std::size_t>(facts.max_group_size);
  case UR_DEVICE_INFO_MAX_WORK_ITEM_SIZES: return out.list<std::size_t>(facts.max_group_extent);
  case UR_DEVICE_INFO_MAX_WORK_GROUPS_3D: return out.list<std::size_t>(facts.max_grid);
  case UR_DEVICE_INFO_MAX_REGISTERS_PER_WORK_GROUP:
    return out.as<std::uint32_t>(facts.max_group_registers);
  case UR_DEVICE_INFO_SUB_GROUP_SIZES_INTEL: return out.as<std::uint32_t>(facts.warp_size);
  case UR_DEVICE_INFO_MAX_NUM_SUB_GROUPS:
    return out.as<std::uint32_t>(facts.max_group_size / facts.warp_size);
  case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_CHAR:
  case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_SHORT:
  case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_INT:
  case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_LONG:
  case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_FLOAT:
  case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_DOUBLE:
  case UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_CHAR:
  case UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_SHORT:
  case UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_INT:
  case UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_LONG:
  case UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_FLOAT:
  case UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_DOUBLE: return out.as<std::uint32_t>(1);
  case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_HALF:
  case UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_HALF: return out.as<std::uint32_t>(2);
  case UR_DEVICE_INFO_PROFILING_TIMER_RESOLUTION: return out.as<std::size_t>(500);
  case UR_DEVICE_INFO_BFLOAT16_CONVERSIONS_NATIVE: return out.flag(facts.native_bfloat16);
  case UR_DEVICE_INFO_KERNEL_LAUNCH_CAPABILITIES:
    return out.as<ur_kernel_launch_properties_flags_t>(
        facts.cooperative_launch ? UR_KERNEL_LAUNCH_PROPERTIES_FLAG_COOPERATIVE : 0);
  case UR_DEVICE_INFO_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
  case UR_DEVICE_INFO_ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP: return out.flag(true);
  default: return false;
  }
}

} // namespace

bool device::describe(ur_device_info_t query, const answer& out) {
  return describe_identity(*this, query, out) || describe_memory(*this, query, out) ||
         describe_execution(*this, query, out);
}

} // namespace falx::adapter::cuda_hip
