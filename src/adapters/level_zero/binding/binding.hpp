// The Level Zero loader, opened at run time, and what its drivers offer.
#pragma once

#include "adapters/level_zero/binding/api.hpp"

#include <span>
#include <string>
#include <vector>

// clang-format off
#define FALX_ZE_FUNCTIONS(X)                                                                       \
  X(zeInit) X(zeDriverGet) X(zeDriverGetApiVersion) X(zeDriverGetProperties)                       \
  X(zeDriverGetExtensionProperties) X(zeDeviceGet) X(zeDeviceGetProperties)                        \
  X(zeDeviceGetComputeProperties) X(zeDeviceGetModuleProperties) X(zeDeviceGetMemoryProperties)    \
  X(zeDeviceGetMemoryAccessProperties) X(zeDeviceGetCacheProperties)                               \
  X(zeDeviceGetCommandQueueGroupProperties) X(zeDeviceGetGlobalTimestamps)                         \
  X(zeContextCreate) X(zeContextDestroy)                                                           \
  X(zeMemAllocHost) X(zeMemAllocDevice) X(zeMemAllocShared) X(zeMemFree)                           \
  X(zeCommandQueueCreate) X(zeCommandQueueDestroy) X(zeCommandQueueExecuteCommandLists)            \
  X(zeFenceCreate) X(zeFenceDestroy) X(zeFenceHostSynchronize) X(zeFenceReset)                     \
  X(zeCommandListCreate) X(zeCommandListCreateImmediate) X(zeCommandListDestroy)                   \
  X(zeCommandListClose) X(zeCommandListReset) X(zeCommandListAppendBarrier)                        \
  X(zeCommandListAppendWaitOnEvents) X(zeCommandListAppendMemoryCopy)                              \
  X(zeCommandListAppendMemoryCopyRegion) X(zeCommandListAppendMemoryFill)                          \
  X(zeCommandListAppendMemoryPrefetch) X(zeCommandListAppendLaunchKernel)                          \
  X(zeCommandListAppendWriteGlobalTimestamp)                                                       \
  X(zeEventPoolCreate) X(zeEventPoolDestroy) X(zeEventCreate) X(zeEventDestroy)                    \
  X(zeEventHostSynchronize) X(zeEventHostReset)                                                    \
  X(zeModuleCreate) X(zeModuleDestroy) X(zeModuleGetKernelNames) X(zeModuleBuildLogGetString)      \
  X(zeModuleBuildLogDestroy) X(zeKernelCreate) X(zeKernelDestroy) X(zeKernelGetProperties)         \
  X(zeKernelSetArgumentValue) X(zeKernelSetGroupSize) X(zeKernelSetGlobalOffsetExp)                \
  X(zeKernelSetIndirectAccess) X(zeModuleGetNativeBinary)

/// These are null under a loader that is too old.
#define FALX_ZE_LATER_FUNCTIONS(X)                                                                 \
  X(zeDevicePciGetPropertiesExt) X(zesDeviceEnumMemoryModules) X(zesMemoryGetState)
// clang-format on

namespace falx::adapter::level_zero {

struct functions {
#define FALX_POINTER(name) decltype(&::name) name;
  FALX_ZE_FUNCTIONS(FALX_POINTER)
  FALX_ZE_LATER_FUNCTIONS(FALX_POINTER)
#undef FALX_POINTER
};

struct found_driver {
  ze_driver_handle_t handle;
  std::vector<ze_device_handle_t> gpus;
  bool lifts_size_limit = false;
};

struct survey {
  /// Those that have a GPU. If there is none, the next two say why.
  std::vector<found_driver> drivers;
  std::string reason;
  std::string remedy;
  std::uint32_t newest_intel_ip = 0;
  bool has_counter_events = true;
};

#pragma GCC visibility push(default)

/// Set by look_around().
extern functions api;
/// Whether each call must be passed to note_call().
extern bool is_watched;

/// Opens the loader and asks it, at the first call. The arguments are ZE_DEBUG and
/// UR_L0_LEAKS_DEBUG.
const survey& look_around(bool logs_calls, bool counts_objects);
void note_call(const char* name, std::span<const std::uint64_t> arguments, ze_result_t result);
/// Prints the objects that were made and not destroyed, if they are counted.
void report_leaks();

#pragma GCC visibility pop

template <class... Parameters>
ze_result_t call(const char* name, ze_result_t (*function)(Parameters...),
                 std::type_identity_t<Parameters>... arguments) {
  const ze_result_t result = function(arguments...);
  if (is_watched) [[unlikely]]
    note_call(name, std::initializer_list<std::uint64_t>{(std::uint64_t)arguments...}, result);
  return result;
}

/// Returns the function's result.
#define FALX_ZE_TRY(function, ...)                                                                 \
  level_zero::call(#function, level_zero::api.function, __VA_ARGS__)

/// The whole list from a function that takes a count and an array last. Empty if it fails.
template <class Item, class Function, class... Question>
std::vector<Item> list_from(Item blank, const char* name, Function function, Question... question) {
  std::uint32_t count = 0;
  if (call(name, function, question..., &count, nullptr) != ZE_RESULT_SUCCESS) return {};
  std::vector<Item> items(count, blank);
  if (count != 0 && call(name, function, question..., &count, items.data()) != ZE_RESULT_SUCCESS)
    return {};
  return items;
}

#define FALX_ZE_LIST(blank, function, ...)                                                         \
  list_from(blank, #function, api.function __VA_OPT__(, ) __VA_ARGS__)

} // namespace falx::adapter::level_zero
