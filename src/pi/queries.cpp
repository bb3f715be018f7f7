// Each query that has a counterpart in UR. Any other is refused.
#include "pi/table.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>

namespace falx::pi {
namespace {

using std::size_t;
using std::uint64_t;

struct query {
  std::uint32_t number;
  std::uint32_t counterpart;
  /// The size of an answer that is one number, if that differs from UR's or `convert` is set.
  size_t size = 0;
  uint64_t (*convert)(uint64_t) = nullptr;
};

template <uint64_t... values> uint64_t pick(uint64_t index) {
  const uint64_t all[] = {values...};
  return index < sizeof...(values) ? all[index] : 0;
}

uint64_t arithmetic(uint64_t flags) {
  uint64_t bits = 0;
#define FALX_FP(name)                                                                              \
  if (flags & UR_DEVICE_FP_CAPABILITY_FLAG_##name) bits |= CL_FP_##name;
  // clang-format off
  FALX_FP(DENORM) FALX_FP(INF_NAN) FALX_FP(ROUND_TO_NEAREST) FALX_FP(ROUND_TO_ZERO)
  FALX_FP(ROUND_TO_INF) FALX_FP(FMA) FALX_FP(SOFT_FLOAT) FALX_FP(CORRECTLY_ROUNDED_DIVIDE_SQRT)
      // clang-format on
      return bits;
}

uint64_t device_type(uint64_t type) {
  if (type == UR_DEVICE_TYPE_GPU) return CL_DEVICE_TYPE_GPU;
  return type == UR_DEVICE_TYPE_CPU ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_ACCELERATOR;
}

/// A command that has failed is over.
uint64_t event_status(uint64_t status) {
  return status == UR_EVENT_STATUS_ERROR ? CL_COMPLETE : status;
}

// clang-format off
#define FALX_SAME(kind, name, ...) {CL_##kind##_##name, UR_##kind##_INFO_##name __VA_OPT__(,) __VA_ARGS__}
#define FALX_DEVICE(...) FALX_SAME(DEVICE, __VA_ARGS__)
#define FALX_WIDTHS(type) FALX_DEVICE(PREFERRED_VECTOR_WIDTH_##type), FALX_DEVICE(NATIVE_VECTOR_WIDTH_##type)
constexpr size_t flag = sizeof(cl_bool);
constexpr size_t bits = sizeof(cl_bitfield);

constexpr query of_platforms[] = {
    FALX_SAME(PLATFORM, NAME), FALX_SAME(PLATFORM, VERSION), FALX_SAME(PLATFORM, PROFILE),
    FALX_SAME(PLATFORM, EXTENSIONS), {CL_PLATFORM_VENDOR, UR_PLATFORM_INFO_VENDOR_NAME},
    {0x21000, UR_PLATFORM_INFO_BACKEND, 4, pick<0, 1, 2, 3, 4, 6>}};

constexpr query of_devices[] = {
    FALX_DEVICE(TYPE, bits, device_type), FALX_DEVICE(NAME), FALX_DEVICE(VENDOR), FALX_DEVICE(VENDOR_ID),
    FALX_DEVICE(VERSION), FALX_DEVICE(PROFILE), FALX_DEVICE(EXTENSIONS), FALX_DEVICE(IL_VERSION),
    FALX_DEVICE(PLATFORM), FALX_DEVICE(PARENT_DEVICE), FALX_DEVICE(REFERENCE_COUNT),
    FALX_DEVICE(BUILT_IN_KERNELS), FALX_DEVICE(PARTITION_MAX_SUB_DEVICES), FALX_DEVICE(ADDRESS_BITS),
    FALX_DEVICE(MAX_COMPUTE_UNITS), FALX_DEVICE(MAX_CLOCK_FREQUENCY), FALX_DEVICE(MAX_NUM_SUB_GROUPS),
    FALX_DEVICE(MAX_WORK_ITEM_DIMENSIONS), FALX_DEVICE(MAX_WORK_ITEM_SIZES),
    FALX_DEVICE(MAX_WORK_GROUP_SIZE), FALX_DEVICE(SUB_GROUP_SIZES_INTEL), FALX_DEVICE(MAX_PARAMETER_SIZE),
    FALX_DEVICE(MAX_MEM_ALLOC_SIZE), FALX_DEVICE(MEM_BASE_ADDR_ALIGN), FALX_DEVICE(GLOBAL_MEM_SIZE),
    FALX_DEVICE(GLOBAL_MEM_CACHE_TYPE), FALX_DEVICE(GLOBAL_MEM_CACHE_SIZE),
    FALX_DEVICE(GLOBAL_MEM_CACHELINE_SIZE), FALX_DEVICE(LOCAL_MEM_TYPE), FALX_DEVICE(LOCAL_MEM_SIZE),
    FALX_DEVICE(PROFILING_TIMER_RESOLUTION), FALX_DEVICE(PRINTF_BUFFER_SIZE),
    FALX_WIDTHS(CHAR), FALX_WIDTHS(SHORT), FALX_WIDTHS(INT), FALX_WIDTHS(LONG),
    FALX_WIDTHS(HALF), FALX_WIDTHS(FLOAT), FALX_WIDTHS(DOUBLE),
    FALX_DEVICE(AVAILABLE, flag), FALX_DEVICE(COMPILER_AVAILABLE, flag), FALX_DEVICE(LINKER_AVAILABLE, flag),
    FALX_DEVICE(IMAGE_SUPPORT, flag), FALX_DEVICE(ENDIAN_LITTLE, flag), FALX_DEVICE(HOST_UNIFIED_MEMORY, flag),
    FALX_DEVICE(ERROR_CORRECTION_SUPPORT, flag), FALX_DEVICE(QUEUE_PROPERTIES, bits),
    FALX_DEVICE(HALF_FP_CONFIG, bits, arithmetic), FALX_DEVICE(SINGLE_FP_CONFIG, bits, arithmetic),
    FALX_DEVICE(DOUBLE_FP_CONFIG, bits, arithmetic), {CL_DRIVER_VERSION, UR_DEVICE_INFO_DRIVER_VERSION},
    {CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, UR_DEVICE_INFO_USM_HOST_SUPPORT, 4},
    {CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, UR_DEVICE_INFO_USM_DEVICE_SUPPORT, 4},
    {CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, UR_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT, 4},
    {CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, UR_DEVICE_INFO_USM_CROSS_SHARED_SUPPORT, 4},
    {CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, UR_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT, 4},
    // The plugin makes no sub-devices, so its list of ways is a lone zero.
    {CL_DEVICE_PARTITION_PROPERTIES, UR_DEVICE_INFO_PARTITION_MAX_SUB_DEVICES, bits, pick<0>},
    {CL_DEVICE_ID_INTEL, UR_DEVICE_INFO_DEVICE_ID},
    {0x10028, UR_DEVICE_INFO_BUILD_ON_SUBDEVICE, flag},
    {0x10110, UR_DEVICE_INFO_ATOMIC_64, flag},
    {0x10111, UR_DEVICE_INFO_ATOMIC_MEMORY_ORDER_CAPABILITIES, bits},
    {0x10113, UR_DEVICE_INFO_BACKEND_RUNTIME_VERSION},
    {0x11000, UR_DEVICE_INFO_ATOMIC_MEMORY_SCOPE_CAPABILITIES, bits},
    {0x20111, UR_DEVICE_INFO_COMPONENT_DEVICES},
    {0x20112, UR_DEVICE_INFO_COMPOSITE_DEVICE},
    {0x20003, UR_DEVICE_INFO_MAX_WORK_GROUPS_3D},
    {0x20006, UR_DEVICE_INFO_ATOMIC_FENCE_ORDER_CAPABILITIES, bits},
    {0x20007, UR_DEVICE_INFO_ATOMIC_FENCE_SCOPE_CAPABILITIES, bits}};

constexpr query of_contexts[] = {
    FALX_SAME(CONTEXT, DEVICES), FALX_SAME(CONTEXT, NUM_DEVICES), FALX_SAME(CONTEXT, REFERENCE_COUNT)};

constexpr query of_queues[] = {
    FALX_SAME(QUEUE, CONTEXT), FALX_SAME(QUEUE, DEVICE), FALX_SAME(QUEUE, REFERENCE_COUNT),
    {CL_QUEUE_PROPERTIES, UR_QUEUE_INFO_FLAGS, bits}, {0x2096, UR_QUEUE_INFO_EMPTY, flag}};

constexpr query of_programs[] = {
    FALX_SAME(PROGRAM, CONTEXT), FALX_SAME(PROGRAM, DEVICES), FALX_SAME(PROGRAM, NUM_DEVICES),
    FALX_SAME(PROGRAM, REFERENCE_COUNT), FALX_SAME(PROGRAM, BINARY_SIZES), FALX_SAME(PROGRAM, BINARIES),
    FALX_SAME(PROGRAM, NUM_KERNELS), FALX_SAME(PROGRAM, KERNEL_NAMES)};

constexpr query of_builds[] = {FALX_SAME(PROGRAM_BUILD, OPTIONS), FALX_SAME(PROGRAM_BUILD, LOG)};

constexpr query of_kernels[] = {
    FALX_SAME(KERNEL, FUNCTION_NAME), FALX_SAME(KERNEL, NUM_ARGS), FALX_SAME(KERNEL, REFERENCE_COUNT),
    FALX_SAME(KERNEL, CONTEXT), FALX_SAME(KERNEL, PROGRAM), FALX_SAME(KERNEL, ATTRIBUTES)};

#define FALX_GROUP(name) {CL_KERNEL_##name, UR_KERNEL_GROUP_INFO_##name}
constexpr query of_groups[] = {
    FALX_GROUP(WORK_GROUP_SIZE), FALX_GROUP(COMPILE_WORK_GROUP_SIZE), FALX_GROUP(LOCAL_MEM_SIZE),
    FALX_GROUP(PREFERRED_WORK_GROUP_SIZE_MULTIPLE), FALX_GROUP(PRIVATE_MEM_SIZE)};

constexpr query of_sub_groups[] = {
    {CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, UR_KERNEL_SUB_GROUP_INFO_MAX_SUB_GROUP_SIZE},
    {CL_KERNEL_MAX_NUM_SUB_GROUPS, UR_KERNEL_SUB_GROUP_INFO_MAX_NUM_SUB_GROUPS},
    {CL_KERNEL_COMPILE_NUM_SUB_GROUPS, UR_KERNEL_SUB_GROUP_INFO_COMPILE_NUM_SUB_GROUPS},
    {CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, UR_KERNEL_SUB_GROUP_INFO_SUB_GROUP_SIZE_INTEL}};

constexpr query of_events[] = {
    FALX_SAME(EVENT, COMMAND_QUEUE), FALX_SAME(EVENT, CONTEXT), FALX_SAME(EVENT, REFERENCE_COUNT),
    FALX_SAME(EVENT, COMMAND_EXECUTION_STATUS, 4, event_status)};

constexpr query of_times[] = {
    FALX_SAME(PROFILING, COMMAND_QUEUED), FALX_SAME(PROFILING, COMMAND_SUBMIT),
    FALX_SAME(PROFILING, COMMAND_START), FALX_SAME(PROFILING, COMMAND_END)};

constexpr query of_allocations[] = {
    {CL_MEM_ALLOC_TYPE_INTEL, UR_USM_ALLOC_INFO_TYPE, 4, pick<CL_MEM_TYPE_UNKNOWN_INTEL,
        CL_MEM_TYPE_HOST_INTEL, CL_MEM_TYPE_DEVICE_INTEL, CL_MEM_TYPE_SHARED_INTEL>},
    {CL_MEM_ALLOC_BASE_PTR_INTEL, UR_USM_ALLOC_INFO_BASE_PTR},
    {CL_MEM_ALLOC_SIZE_INTEL, UR_USM_ALLOC_INFO_SIZE},
    {CL_MEM_ALLOC_DEVICE_INTEL, UR_USM_ALLOC_INFO_DEVICE}};
// clang-format on

/// `Subject` are the arguments before the query, which is of type `Query` in UR.
template <const auto& known, auto function, class Query, class... Subject> struct asking {
  static ur_result_t ask(Subject... subject, std::uint32_t number, size_t room, void* out,
                         size_t* size) {
    const query* const found = std::ranges::find(known, number, &query::number);
    if (found == std::end(known)) return UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
    const auto counterpart = static_cast<Query>(found->counterpart);
    // An empty list is read with no place for either result, which UR would refuse.
    size_t unwanted = 0;
    if (!size) size = &unwanted;
    if (found->size == 0) return function(subject..., counterpart, room, out, size);

    uint64_t value = 0;
    if (const ur_result_t code = function(subject..., counterpart, sizeof value, &value, nullptr))
      return code;
    if (found->convert) value = found->convert(value);
    // Callers disagree on the width of a flag, so it fills whatever they offer.
    if (out) std::memcpy(out, &value, std::min(room, sizeof value));
    *size = found->size;
    return UR_RESULT_SUCCESS;
  }
};

ur_result_t ask_of_sub_groups(ur_kernel_handle_t kernel, ur_device_handle_t device,
                              std::uint32_t number, size_t, const void*, size_t room, void* out,
                              size_t* size) {
  return asking<of_sub_groups, urKernelGetSubGroupInfo, ur_kernel_sub_group_info_t,
                ur_kernel_handle_t, ur_device_handle_t>::ask(kernel, device, number, room, out,
                                                             size);
}

} // namespace

void add_queries(table& plugin) {
  plugin
      .set<asking<of_platforms, urPlatformGetInfo, ur_platform_info_t, ur_platform_handle_t>::ask>(
          1);
  plugin.set<asking<of_devices, urDeviceGetInfo, ur_device_info_t, ur_device_handle_t>::ask>(5);
  plugin.set<asking<of_contexts, urContextGetInfo, ur_context_info_t, ur_context_handle_t>::ask>(
      15);
  plugin.set<asking<of_queues, urQueueGetInfo, ur_queue_info_t, ur_queue_handle_t>::ask>(23);
  plugin.set<asking<of_programs, urProgramGetInfo, ur_program_info_t, ur_program_handle_t>::ask>(
      42);
  plugin.set<asking<of_builds, urProgramGetBuildInfo, ur_program_build_info_t, ur_program_handle_t,
                    ur_device_handle_t>::ask>(46);
  plugin.set<asking<of_kernels, urKernelGetInfo, ur_kernel_info_t, ur_kernel_handle_t>::ask>(54);
  plugin.set<asking<of_groups, urKernelGetGroupInfo, ur_kernel_group_info_t, ur_kernel_handle_t,
                    ur_device_handle_t>::ask>(55);
  plugin.set<ask_of_sub_groups>(56);
  plugin.set<asking<of_events, urEventGetInfo, ur_event_info_t, ur_event_handle_t>::ask>(65);
  plugin
      .set<asking<of_times, urEventGetProfilingInfo, ur_profiling_info_t, ur_event_handle_t>::ask>(
          66);
  plugin.set<asking<of_allocations, urUSMGetMemAllocInfo, ur_usm_alloc_info_t, ur_context_handle_t,
                    const void*>::ask>(103);
}

} // namespace falx::pi
