#include "adapters/cpu/device.hpp"

#include "adapters/cpu/partition.hpp"
#include "support/processor.hpp"

#include <sys/sysinfo.h>

#include "support/settings.hpp"
#include <algorithm>

namespace falx::cpu {
namespace {

using adapter::answer;

std::uint64_t free_bytes() {
  struct sysinfo system{};
  sysinfo(&system);
  return system.freeram * system.mem_unit;
}

bool describe_vectors(ur_device_info_t query, const answer& out) {
  const auto lanes_of = [&](std::uint32_t bytes) {
    return out.as<std::uint32_t>(processor::vector_bytes() / bytes);
  };
  switch (query) {
  case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_CHAR:
  case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_SHORT:
  case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_INT:
  case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_LONG:
  case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_FLOAT:
  case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_DOUBLE:
  case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_HALF:
    return out.as<std::uint32_t>(1); // Work-items fill the lanes.
  case UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_CHAR: return lanes_of(1);
  case UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_SHORT:
  case UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_HALF: return lanes_of(2);
  case UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_INT:
  case UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_FLOAT: return lanes_of(4);
  case UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_LONG:
  case UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_DOUBLE: return lanes_of(8);
  default: return false;
  }
}

bool describe_memory(const topology& machine, ur_device_info_t query, const answer& out) {
  switch (query) {
  case UR_DEVICE_INFO_GLOBAL_MEM_SIZE:
  case UR_DEVICE_INFO_MAX_MEM_ALLOC_SIZE: return out.as<std::uint64_t>(machine.memory_bytes);
  case UR_DEVICE_INFO_GLOBAL_MEM_FREE:
    return out.as<std::uint64_t>(std::min(free_bytes(), machine.memory_bytes));
  case UR_DEVICE_INFO_GLOBAL_MEM_CACHE_SIZE: return out.as<std::uint64_t>(machine.cache_bytes);
  case UR_DEVICE_INFO_GLOBAL_MEM_CACHELINE_SIZE: return out.as<std::uint32_t>(64);
  case UR_DEVICE_INFO_LOCAL_MEM_SIZE: return out.as<std::uint64_t>(device::local_bytes);
  case UR_DEVICE_INFO_LOCAL_MEM_TYPE:
    return out.as<ur_device_local_mem_type_t>(UR_DEVICE_LOCAL_MEM_TYPE_GLOBAL);
  case UR_DEVICE_INFO_USM_HOST_SUPPORT:
  case UR_DEVICE_INFO_USM_DEVICE_SUPPORT:
  case UR_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT:
  case UR_DEVICE_INFO_USM_CROSS_SHARED_SUPPORT:
  case UR_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT:
    return out.as<ur_device_usm_access_capability_flags_t>(
        UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ACCESS |
        UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_ACCESS |
        UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_CONCURRENT_ACCESS |
        UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_CONCURRENT_ACCESS);
  default: return false;
  }
}

} // namespace

bool device::describe(ur_device_info_t query, const answer& out) {
  static constexpr std::array<std::uint32_t, 3> sub_group_sizes{8, 16, 32};
  using sizes = std::array<std::size_t, 3>;
  const topology& machine = static_cast<platform&>(home).machine;
  switch (query) {
  case UR_DEVICE_INFO_NAME: return out.text(machine.model);
  case UR_DEVICE_INFO_VENDOR: return out.text(machine.vendor);
  case UR_DEVICE_INFO_VENDOR_ID: return out.as<std::uint32_t>(processor::vendor_id());
  case UR_DEVICE_INFO_DEVICE_ID: return out.as<std::uint32_t>(processor::model_id());
  case UR_DEVICE_INFO_MAX_COMPUTE_UNITS: return out.as<std::uint32_t>(units.size());
  case UR_DEVICE_INFO_MAX_CLOCK_FREQUENCY: {
    static const std::uint32_t megahertz = clock_megahertz();
    return out.as<std::uint32_t>(megahertz);
  }
  case UR_DEVICE_INFO_MAX_WORK_GROUP_SIZE: return out.as<std::size_t>(max_group_size);
  case UR_DEVICE_INFO_MAX_WORK_ITEM_SIZES:
    return out.as<sizes>({max_group_size, max_group_size, max_group_size});
  case UR_DEVICE_INFO_MAX_WORK_GROUPS_3D:
    return out.as<sizes>({UINT32_MAX, UINT32_MAX, UINT32_MAX});
  case UR_DEVICE_INFO_SUB_GROUP_SIZES_INTEL:
    return out.list<std::uint32_t>(
        std::span(sub_group_sizes)
            .last(settings::flag("FALX_CPU_ONE_SUB_GROUP_SIZE").value_or(false)
                      ? 1
                      : sub_group_sizes.size()));
  case UR_DEVICE_INFO_MAX_NUM_SUB_GROUPS:
    return out.as<std::uint32_t>(max_group_size / sub_group_sizes.front());
  case UR_DEVICE_INFO_HOST_UNIFIED_MEMORY:
  case UR_DEVICE_INFO_GLOBAL_VARIABLE_SUPPORT: return out.flag(true);
  case UR_DEVICE_INFO_KERNEL_LAUNCH_CAPABILITIES:
    return out.as<std::uint32_t>(UR_KERNEL_LAUNCH_PROPERTIES_FLAG_WORK_GROUP_MEMORY);
  default:
    return describe_memory(machine, query, out) || describe_vectors(query, out) ||
           describe_partitions(query, out);
  }
}

bool device::describe_partitions(ur_device_info_t query, const answer& out) const {
  const bool divisible = units.size() > 1;
  switch (query) {
  case UR_DEVICE_INFO_PARTITION_MAX_SUB_DEVICES:
    return out.as<std::uint32_t>(divisible ? units.size() : 0);
  case UR_DEVICE_INFO_PARTITION_AFFINITY_DOMAIN:
    return out.as<ur_device_affinity_domain_flags_t>(dividing_domains(units));
  case UR_DEVICE_INFO_PARTITION_TYPE: return out.list<ur_device_partition_property_t>(made_by_);
  case UR_DEVICE_INFO_SUPPORTED_PARTITIONS: {
    std::vector<ur_device_partition_t> ways;
    if (divisible) ways = {UR_DEVICE_PARTITION_EQUALLY, UR_DEVICE_PARTITION_BY_COUNTS};
    if (dividing_domains(units) != 0) ways.push_back(UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN);
    return out.list<ur_device_partition_t>(ways);
  }
  default: return false;
  }
}

ur_falx_target_t device::target() {
  const bool runs_grid = settings::flag("FALX_CPU_GRID").value_or(false);
  return {.isa = UR_FALX_ISA_X86_64,
          .flags = (runs_grid ? 0U : UR_FALX_TARGET_FLAG_SPLITS_RANGES) |
                   UR_FALX_TARGET_FLAG_HOST_MEMORY,
          .reason = "",
          .remedy = ""};
}

std::vector<adapter::ref<adapter::device>>
device::partition(std::span<const ur_device_partition_property_t> how) {
  if (units.size() == 1) adapter::unsupported("partitioning");
  properties resolved(how.begin(), how.end());
  std::vector<adapter::ref<adapter::device>> parts;
  for (std::vector<compute_unit>& share : divide(units, resolved))
    parts.emplace_back(
        adapter::make<device>(static_cast<platform&>(home), std::move(share), this, resolved));
  return parts;
}

} // namespace falx::cpu
