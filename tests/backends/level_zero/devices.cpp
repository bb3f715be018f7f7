#include "backends/level_zero/driver.hpp"
#include "support/immortal.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>

struct _ze_device_handle_t {
  std::uint32_t ip;
};

struct _ze_driver_handle_t {
  _ze_driver_handle_t() {
    const std::string list = falx::settings::text("FALX_TEST_ZE_IP").value_or("0x030dc008");
    for (const std::string_view ip : falx::split(list, ','))
      devices.push_back({static_cast<std::uint32_t>(std::stoul(std::string(ip), nullptr, 0))});
  }

  std::vector<_ze_device_handle_t> devices;
};

namespace falx::test::ze {
namespace {

_ze_driver_handle_t& the_driver() {
  static immortal<_ze_driver_handle_t> instance;
  return *instance;
}

void initialise(ze_init_flags_t) {
  if (!opencl().id) throw refusal{ZE_RESULT_ERROR_UNINITIALIZED};
}

void get_drivers(std::uint32_t* count, ze_driver_handle_t* out) {
  answer_list(1, count, out, [](auto& each, auto) { each = &the_driver(); });
}

void api_version(ze_driver_handle_t, ze_api_version_t* out) {
  *out = static_cast<ze_api_version_t>(ZE_MAKE_VERSION(1, 6));
}

void describe_driver(ze_driver_handle_t, ze_driver_properties_t* out) {
  out->uuid = {{1}};
  out->driverVersion = 0x01068000;
}

void list_extensions(ze_driver_handle_t, std::uint32_t* count,
                     ze_driver_extension_properties_t* out) {
  const std::string_view names[] = {later::counter_extension, ZE_GLOBAL_OFFSET_EXP_NAME,
                                    "ZE_extension_device_ip_version"};
  answer_list(std::size(names), count, out, [&](auto& each, auto index) {
    each = {.version = ZE_MAKE_VERSION(1, 0)};
    names[index].copy(each.name, sizeof each.name);
  });
}

void find_extension_function(ze_driver_handle_t, const char*, void**) {
  throw refusal{ZE_RESULT_ERROR_INVALID_ARGUMENT};
}

void get_devices(ze_driver_handle_t driver, std::uint32_t* count, ze_device_handle_t* out) {
  answer_list(driver->devices.size(), count, out,
              [&](auto& each, auto index) { each = &driver->devices[index]; });
}

void get_sub_devices(ze_device_handle_t, std::uint32_t* count, ze_device_handle_t*) { *count = 0; }

void describe_device(ze_device_handle_t device, ze_device_properties_t* out) {
  const bool wants_frequency = out->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
  *out = {.stype = out->stype,
          .pNext = out->pNext,
          .type = ZE_DEVICE_TYPE_GPU,
          .vendorId = 0x8086,
          .deviceId = 1,
          .coreClockRate = 1000,
          .maxMemAllocSize = max_allocation,
          .maxHardwareContexts = 1,
          .numThreadsPerEU = 8,
          .physicalEUSimdWidth = 8,
          .numEUsPerSubslice = 2,
          .numSubslicesPerSlice = 1,
          .numSlices = 1,
          .timerResolution = wants_frequency ? ticks_per_second : 1'000'000'000 / ticks_per_second,
          .timestampValidBits = tick_bits,
          .kernelTimestampValidBits = tick_bits,
          .uuid = {{static_cast<std::uint8_t>(device - the_driver().devices.data())}},
          .name = "Test GPU"};
  if (auto* ip = find_extension<later::ip_version>(out->pNext)) ip->value = device->ip;
}

void describe_compute(ze_device_handle_t, ze_device_compute_properties_t* out) {
  out->maxTotalGroupSize = out->maxGroupSizeX = out->maxGroupSizeY = out->maxGroupSizeZ =
      max_group_size;
  out->maxGroupCountX = out->maxGroupCountY = out->maxGroupCountZ = UINT32_MAX;
  out->maxSharedLocalMemory = std::min<cl_ulong>(
      1 << 16, cl::ask<cl_ulong>(clGetDeviceInfo, opencl().id, CL_DEVICE_LOCAL_MEM_SIZE));
  out->numSubGroupSizes =
      std::min<std::size_t>(opencl().sub_group_sizes.size(), ZE_SUBGROUPSIZE_COUNT);
  std::copy_n(opencl().sub_group_sizes.begin(), out->numSubGroupSizes, out->subGroupSizes);
}

void describe_code(ze_device_handle_t, ze_device_module_properties_t* out) {
  constexpr ze_device_fp_flags_t ieee = ZE_DEVICE_FP_FLAG_DENORM | ZE_DEVICE_FP_FLAG_INF_NAN |
                                        ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST | ZE_DEVICE_FP_FLAG_FMA;
  const auto offered = [](cl_device_info query) {
    return cl::ask<cl_device_fp_config>(clGetDeviceInfo, opencl().id, query);
  };
  *out = {.stype = out->stype,
          .pNext = out->pNext,
          .spirvVersionSupported = ZE_MAKE_VERSION(1, 2),
          .flags = ZE_DEVICE_MODULE_FLAG_FP64 | ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS,
          .fp16flags = ieee,
          .fp32flags = ieee,
          .fp64flags = ieee,
          .maxArgumentsSize = 1024,
          .printfBufferSize = 1 << 20};
  if (offered(CL_DEVICE_HALF_FP_CONFIG) != 0) out->flags |= ZE_DEVICE_MODULE_FLAG_FP16;
  if (offered(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
    out->fp32flags |= ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT;
}

void list_engines(ze_device_handle_t, std::uint32_t* count,
                  ze_command_queue_group_properties_t* out) {
  answer_list(2, count, out, [](auto& each, auto index) {
    each.flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY |
                 (index == 0 ? ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE : 0);
    each.maxMemoryFillPatternSize = max_fill_pattern;
    each.numQueues = 1;
  });
}

void list_memories(ze_device_handle_t, std::uint32_t* count, ze_device_memory_properties_t* out) {
  answer_list(1, count, out, [](auto& each, auto) {
    each = {
        .stype = each.stype, .pNext = each.pNext, .totalSize = 2 * max_allocation, .name = "DDR"};
  });
}

void list_caches(ze_device_handle_t, std::uint32_t* count, ze_device_cache_properties_t* out) {
  answer_list(1, count, out, [](auto& each, auto) { each = {each.stype, each.pNext, 0, 1 << 20}; });
}

void describe_access(ze_device_handle_t, ze_device_memory_access_properties_t* out) {
  constexpr ze_memory_access_cap_flags_t plain =
      ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
  *out = {out->stype, out->pNext, plain, plain, plain, plain, 0};
}

void describe_images(ze_device_handle_t, ze_device_image_properties_t* out) {
  *out = {out->stype, out->pNext};
}

void can_reach(ze_device_handle_t, ze_device_handle_t, ze_bool_t* out) { *out = true; }

void read_clocks(ze_device_handle_t, std::uint64_t* on_host, std::uint64_t* on_device) {
  *on_host = std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  *on_device = ticks();
}

} // namespace

FALX_ZE_TABLE(Global, global) { table.pfnInit = entry<initialise>(); }

FALX_ZE_TABLE(Driver, driver) {
  table.pfnGet = entry<get_drivers>();
  table.pfnGetApiVersion = entry<api_version>();
  table.pfnGetProperties = entry<describe_driver>();
  table.pfnGetExtensionProperties = entry<list_extensions>();
  table.pfnGetExtensionFunctionAddress = entry<find_extension_function>();
}

FALX_ZE_TABLE(Device, device) {
  table.pfnGet = entry<get_devices>();
  table.pfnGetSubDevices = entry<get_sub_devices>();
  table.pfnGetProperties = entry<describe_device>();
  table.pfnGetComputeProperties = entry<describe_compute>();
  table.pfnGetModuleProperties = entry<describe_code>();
  table.pfnGetCommandQueueGroupProperties = entry<list_engines>();
  table.pfnGetMemoryProperties = entry<list_memories>();
  table.pfnGetMemoryAccessProperties = entry<describe_access>();
  table.pfnGetCacheProperties = entry<list_caches>();
  table.pfnGetImageProperties = entry<describe_images>();
  table.pfnCanAccessPeer = entry<can_reach>();
  table.pfnGetGlobalTimestamps = entry<read_clocks>();
}

} // namespace falx::test::ze
