#include "adapters/level_zero/device.hpp"

#include "adapters/spirv/launch.hpp"
#include "adapters/spirv/pci_address.hpp"

#include <cstdlib>

namespace falx::adapter::level_zero {
namespace {

std::uint32_t arithmetic(ze_device_fp_flags_t bits) {
  std::uint32_t flags = 0;
#define FALX_FP(name)                                                                              \
  if (bits & ZE_DEVICE_FP_FLAG_##name) flags |= UR_DEVICE_FP_CAPABILITY_FLAG_##name
  FALX_FP(DENORM);
  FALX_FP(INF_NAN);
  FALX_FP(ROUND_TO_NEAREST);
  FALX_FP(ROUND_TO_ZERO);
  FALX_FP(ROUND_TO_INF);
  FALX_FP(FMA);
  FALX_FP(SOFT_FLOAT);
  if (bits & ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT)
    flags |= UR_DEVICE_FP_CAPABILITY_FLAG_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  return flags;
}

/// A device's handle also serves the management interface, if this setting has started that.
std::optional<std::uint64_t> free_memory_of(ze_device_handle_t id) {
  const char* const managed = std::getenv("ZES_ENABLE_SYSMAN");
  if (!managed || managed != std::string_view("1") || !api.zesMemoryGetState) return std::nullopt;
  std::optional<std::uint64_t> bytes;
  for (auto* const part : FALX_ZE_LIST(zes_mem_handle_t{}, zesDeviceEnumMemoryModules, id)) {
    zes_mem_state_t state{.stype = ZES_STRUCTURE_TYPE_MEM_STATE, .health = ZES_MEM_HEALTH_UNKNOWN};
    if (FALX_ZE_TRY(zesMemoryGetState, part, &state) != ZE_RESULT_SUCCESS) return std::nullopt;
    bytes = bytes.value_or(0) + state.free;
  }
  return bytes;
}

} // namespace

device::device(platform& owner, ze_device_handle_t handle)
    : adapter::device(owner, UR_DEVICE_TYPE_GPU), id(handle) {
  FALX_ZE(zeDeviceGetProperties, id, &general);
  FALX_ZE(zeDeviceGetComputeProperties, id, &compute);
  FALX_ZE(zeDeviceGetModuleProperties, id, &code);
  const auto groups = FALX_ZE_LIST(
      ze_command_queue_group_properties_t{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES},
      zeDeviceGetCommandQueueGroupProperties, id);
  // The first of each kind is the main one.
  for (std::uint32_t index = groups.size(); index-- > 0;) {
    if (groups[index].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE) {
      engine_group = index;
      longest_fill_pattern = groups[index].maxMemoryFillPatternSize;
    } else if (groups[index].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY) {
      copy_group = index;
    }
  }
}

std::string device::model() const {
  ip_version ip;
  ze_device_properties_t asked{ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES, &ip, ZE_DEVICE_TYPE_GPU};
  FALX_ZE(zeDeviceGetProperties, id, &asked);
  return concat("Level Zero ", static_cast<platform&>(home).driver_version, ' ', general.vendorId,
                ' ', general.deviceId, ' ', ip.value);
}

std::uint64_t device::memory_bytes() const {
  std::uint64_t bytes = 0;
  for (const auto& memory :
       FALX_ZE_LIST(ze_device_memory_properties_t{ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES},
                    zeDeviceGetMemoryProperties, id))
    bytes += memory.totalSize;
  return bytes;
}

ur_falx_target_t device::target() {
  if (code.spirvVersionSupported == 0 || sub_group_sizes().empty() || longest_fill_pattern == 0)
    return {.isa = UR_FALX_ISA_NONE,
            .reason = "its Level Zero driver runs no SPIR-V on it",
            .remedy = "install a newer release of Intel's compute runtime"};
  return spirv::target_for(sub_group_sizes(), false, model());
}

std::uint64_t device::ticks() {
  const std::lock_guard lock(clock_mutex_);
  std::uint64_t on_host = 0;
  std::uint64_t on_device = 0;
  FALX_ZE(zeDeviceGetGlobalTimestamps, id, &on_host, &on_device);
  return newest_ticks_ = widen(on_device, newest_ticks_);
}

std::uint64_t device::widen(std::uint64_t stamp, std::uint64_t earlier) const {
  const std::uint32_t bits = general.timestampValidBits;
  return earlier + ((stamp - earlier) & (bits < 64 ? (std::uint64_t{1} << bits) - 1 : UINT64_MAX));
}

std::uint64_t device::nanoseconds(std::uint64_t count) const {
  return static_cast<__uint128_t>(count) * 1'000'000'000 / general.timerResolution;
}

bool device::describe_hardware(ur_device_info_t query, const answer& out) const {
  const auto word = [&](std::uint32_t value) { return out.as<std::uint32_t>(value); };
  switch (query) {
  case UR_DEVICE_INFO_MAX_COMPUTE_UNITS:
  case UR_DEVICE_INFO_GPU_EU_COUNT:
    return word(general.numSlices * general.numSubslicesPerSlice * general.numEUsPerSubslice);
  case UR_DEVICE_INFO_GPU_EU_SIMD_WIDTH: return word(general.physicalEUSimdWidth);
  case UR_DEVICE_INFO_GPU_EU_SLICES: return word(general.numSlices);
  case UR_DEVICE_INFO_GPU_SUBSLICES_PER_SLICE: return word(general.numSubslicesPerSlice);
  case UR_DEVICE_INFO_GPU_EU_COUNT_PER_SUBSLICE: return word(general.numEUsPerSubslice);
  case UR_DEVICE_INFO_GPU_HW_THREADS_PER_EU: return word(general.numThreadsPerEU);
  case UR_DEVICE_INFO_PCI_ADDRESS: {
    ze_pci_ext_properties_t found{ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES};
    const ze_pci_address_ext_t& place = found.address;
    return api.zeDevicePciGetPropertiesExt &&
           FALX_ZE_TRY(zeDevicePciGetPropertiesExt, id, &found) == ZE_RESULT_SUCCESS &&
           out.text(spirv::pci_address(place.domain, place.bus, place.device, place.function));
  }
  case UR_DEVICE_INFO_GLOBAL_MEM_FREE: {
    const std::optional<std::uint64_t> bytes = free_memory_of(id);
    return bytes && out.as<std::uint64_t>(*bytes);
  }
  default: return false;
  }
}

bool device::describe_memory(ur_device_info_t query, const answer& out) const {
  // The bits of a capability are the same on both sides.
  const auto access = [&](auto kind) {
    ze_device_memory_access_properties_t all{ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES};
    FALX_ZE(zeDeviceGetMemoryAccessProperties, id, &all);
    return out.as<std::uint32_t>(all.*kind);
  };
  using kinds = ze_device_memory_access_properties_t;
  std::uint64_t bytes = 0;
  switch (query) {
  case UR_DEVICE_INFO_USM_HOST_SUPPORT: return access(&kinds::hostAllocCapabilities);
  case UR_DEVICE_INFO_USM_DEVICE_SUPPORT: return access(&kinds::deviceAllocCapabilities);
  case UR_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT:
    return access(&kinds::sharedSingleDeviceAllocCapabilities);
  case UR_DEVICE_INFO_USM_CROSS_SHARED_SUPPORT:
    return access(&kinds::sharedCrossDeviceAllocCapabilities);
  case UR_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT:
    return access(&kinds::sharedSystemAllocCapabilities);
  case UR_DEVICE_INFO_MAX_MEM_ALLOC_SIZE: return out.as<std::uint64_t>(general.maxMemAllocSize);
  case UR_DEVICE_INFO_LOCAL_MEM_SIZE: return out.as<std::uint64_t>(compute.maxSharedLocalMemory);
  case UR_DEVICE_INFO_LOCAL_MEM_TYPE:
    return out.as<ur_device_local_mem_type_t>(UR_DEVICE_LOCAL_MEM_TYPE_LOCAL);
  // Level Zero has no query for it.
  case UR_DEVICE_INFO_GLOBAL_MEM_CACHELINE_SIZE: return out.as<std::uint32_t>(64);
  case UR_DEVICE_INFO_GLOBAL_MEM_SIZE: return out.as<std::uint64_t>(memory_bytes());
  case UR_DEVICE_INFO_GLOBAL_MEM_CACHE_SIZE:
    for (const auto& cache :
         FALX_ZE_LIST(ze_device_cache_properties_t{ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES},
                      zeDeviceGetCacheProperties, id))
      bytes = std::max(bytes, cache.cacheSize);
    return out.as<std::uint64_t>(bytes);
  default: return describe_hardware(query, out);
  }
}

bool device::describe(ur_device_info_t query, const answer& out) {
  const auto word = [&](std::uint32_t value) { return out.as<std::uint32_t>(value); };
  const auto if_present = [&](ze_device_module_flag_t feature, std::uint32_t value) {
    return word(code.flags & feature ? value : 0);
  };
#define FALX_WIDTHS(type)                                                                          \
  case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_##type:                                               \
  case UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_##type
  switch (query) {
    // clang-format off
  FALX_WIDTHS(CHAR): FALX_WIDTHS(SHORT): FALX_WIDTHS(INT): FALX_WIDTHS(LONG):
  FALX_WIDTHS(FLOAT): return word(1);
  FALX_WIDTHS(HALF): return if_present(ZE_DEVICE_MODULE_FLAG_FP16, 1);
  FALX_WIDTHS(DOUBLE): return if_present(ZE_DEVICE_MODULE_FLAG_FP64, 1);
    // clang-format on
  case UR_DEVICE_INFO_NAME: return out.text(general.name);
  case UR_DEVICE_INFO_EXTENSIONS: // Other runtimes look for these under OpenCL's names.
    return out.text(concat("cl_khr_il_program",
                           code.flags & ZE_DEVICE_MODULE_FLAG_FP16 ? " cl_khr_fp16" : "",
                           code.flags & ZE_DEVICE_MODULE_FLAG_FP64 ? " cl_khr_fp64" : ""));
  // Each device that the driver lists stands alone.
  case UR_DEVICE_INFO_COMPONENT_DEVICES: return out.list<ur_device_handle_t>({});
  case UR_DEVICE_INFO_COMPOSITE_DEVICE: return out.as<ur_device_handle_t>(nullptr);
  case UR_DEVICE_INFO_VENDOR_ID: return word(general.vendorId);
  case UR_DEVICE_INFO_DEVICE_ID: return word(general.deviceId);
  case UR_DEVICE_INFO_UUID: return out.list<std::uint8_t>(general.uuid.id);
  case UR_DEVICE_INFO_DRIVER_VERSION: {
    const std::uint32_t packed = static_cast<platform&>(home).driver_version;
    return out.text(concat(packed >> 24, '.', packed >> 16 & 0xff, '.', packed & 0xffff));
  }
  case UR_DEVICE_INFO_IL_VERSION:
    return out.text(concat("SPIR-V_", ZE_MAJOR_VERSION(code.spirvVersionSupported), '.',
                           ZE_MINOR_VERSION(code.spirvVersionSupported)));
  case UR_DEVICE_INFO_MAX_CLOCK_FREQUENCY: return word(general.coreClockRate);
  case UR_DEVICE_INFO_PROFILING_TIMER_RESOLUTION:
    return out.as<std::size_t>(std::max<std::size_t>(nanoseconds(1), 1));
  case UR_DEVICE_INFO_HOST_UNIFIED_MEMORY:
    return out.flag(general.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED);
  case UR_DEVICE_INFO_ERROR_CORRECTION_SUPPORT:
    return out.flag(general.flags & ZE_DEVICE_PROPERTY_FLAG_ECC);
  case UR_DEVICE_INFO_MAX_WORK_GROUP_SIZE: return out.as<std::size_t>(compute.maxTotalGroupSize);
  case UR_DEVICE_INFO_MAX_WORK_ITEM_SIZES:
    return out.as<extent>({compute.maxGroupSizeX, compute.maxGroupSizeY, compute.maxGroupSizeZ});
  case UR_DEVICE_INFO_MAX_WORK_GROUPS_3D:
    return out.as<extent>({compute.maxGroupCountX, compute.maxGroupCountY, compute.maxGroupCountZ});
  case UR_DEVICE_INFO_SUB_GROUP_SIZES_INTEL: return out.list<std::uint32_t>(sub_group_sizes());
  case UR_DEVICE_INFO_MAX_NUM_SUB_GROUPS:
    return word(sub_group_sizes().empty()
                    ? 0
                    : compute.maxTotalGroupSize / std::ranges::min(sub_group_sizes()));
  case UR_DEVICE_INFO_ATOMIC_64: return out.flag(code.flags & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS);
  case UR_DEVICE_INFO_HALF_FP_CONFIG:
    return if_present(ZE_DEVICE_MODULE_FLAG_FP16, arithmetic(code.fp16flags));
  case UR_DEVICE_INFO_SINGLE_FP_CONFIG: return word(arithmetic(code.fp32flags));
  case UR_DEVICE_INFO_DOUBLE_FP_CONFIG:
    return if_present(ZE_DEVICE_MODULE_FLAG_FP64, arithmetic(code.fp64flags));
  default: return describe_memory(query, out);
  }
}

} // namespace falx::adapter::level_zero
