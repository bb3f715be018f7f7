// Starting and stopping, platforms, and error codes.
#include "pi/table.hpp"

#include <ur_falx.h>

#include <algorithm>
#include <cstring>
#include <string_view>
#include <vector>

namespace falx::pi {
namespace {

constexpr std::string_view version = "15.47";
constexpr result unsupported_feature = -995;
constexpr result plugin_specific_error = -996;

/// Without OpenCL's: for that back end DPC++ passes a buffer as if it were a plain value.
std::vector<ur_adapter_handle_t> all_adapters() {
  std::uint32_t count = 0;
  urFalxLoaderGetNativeAdapters(0, nullptr, &count);
  std::vector<ur_adapter_handle_t> adapters(count);
  if (count != 0) urFalxLoaderGetNativeAdapters(count, adapters.data(), nullptr);
  // The loader's own reference keeps each alive.
  for (auto* const adapter : adapters) urAdapterRelease(adapter);
  return adapters;
}

ur_result_t get_platforms(std::uint32_t room, ur_platform_handle_t* out, std::uint32_t* total) {
  std::uint32_t found = 0;
  for (auto* const adapter : all_adapters()) {
    const bool has_room = out && found < room;
    std::uint32_t count = 0;
    if (const ur_result_t code = urPlatformGet(adapter, has_room ? room - found : 0,
                                               has_room ? out + found : nullptr, &count))
      return code;
    found += count;
  }
  if (total) *total = found;
  return UR_RESULT_SUCCESS;
}

ur_result_t last_error(const char** message) {
  *message = "";
  for (auto* const adapter : all_adapters()) {
    const char* text = nullptr;
    std::int32_t code = 0;
    if (urAdapterGetLastError(adapter, &text, &code) == UR_RESULT_SUCCESS && text && *text)
      *message = text;
  }
  // Success would make the message a mere warning.
  return UR_RESULT_ERROR_ADAPTER_SPECIFIC;
}

ur_result_t tear_down(void*) { return urLoaderTearDown(); }

ur_result_t refuse() { return UR_RESULT_ERROR_UNSUPPORTED_FEATURE; }

} // namespace

result to_pi(ur_result_t code) {
#define FALX_MAPPED(ur, pi)                                                                        \
  case UR_RESULT_ERROR_##ur: return CL_##pi;
#define FALX_ALIKE(name) FALX_MAPPED(name, name)
  switch (code) {
  case UR_RESULT_SUCCESS: return CL_SUCCESS;
  case UR_RESULT_ERROR_UNSUPPORTED_FEATURE: return unsupported_feature;
  case UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION:
  case UR_RESULT_ERROR_INVALID_ENUMERATION:
  case UR_RESULT_ERROR_INVALID_SIZE:
    // clang-format off
  FALX_ALIKE(INVALID_VALUE) FALX_ALIKE(INVALID_OPERATION) FALX_ALIKE(INVALID_DEVICE)
  FALX_ALIKE(INVALID_CONTEXT) FALX_ALIKE(INVALID_BINARY) FALX_ALIKE(INVALID_KERNEL_NAME)
  FALX_ALIKE(INVALID_WORK_GROUP_SIZE) FALX_ALIKE(INVALID_WORK_ITEM_SIZE)
  FALX_ALIKE(INVALID_QUEUE_PROPERTIES) FALX_ALIKE(OUT_OF_HOST_MEMORY) FALX_ALIKE(OUT_OF_RESOURCES)
  FALX_ALIKE(PROFILING_INFO_NOT_AVAILABLE)
  FALX_MAPPED(OUT_OF_DEVICE_MEMORY, MEM_OBJECT_ALLOCATION_FAILURE)
  FALX_MAPPED(PROGRAM_BUILD_FAILURE, BUILD_PROGRAM_FAILURE)
  FALX_MAPPED(INVALID_USM_SIZE, INVALID_BUFFER_SIZE)
        // clang-format on
        default : return plugin_specific_error;
  }
#undef FALX_MAPPED
#undef FALX_ALIKE
}

} // namespace falx::pi

extern "C" __attribute__((visibility("default"))) falx::pi::result
piPluginInit(falx::pi::table* plugin) {
  using namespace falx::pi;
  // Other versions have other tables, so nothing may be written to them.
  if (std::string_view(plugin->wanted_version,
                       strnlen(plugin->wanted_version, sizeof plugin->wanted_version)) != version)
    return CL_INVALID_OPERATION;
  if (const ur_result_t code = urLoaderInit(0, nullptr)) return to_pi(code);
  std::ranges::copy(plugin->wanted_version, plugin->offered_version);
  for (std::size_t position = 0; position < std::size(plugin->slots); ++position)
    plugin->set<refuse>(position);
  plugin->set<get_platforms>(0);
  plugin->set<last_error>(109);
  plugin->set<tear_down>(110);
  plugin->set<urPlatformGetBackendOption>(117);
  add_objects(*plugin);
  add_commands(*plugin);
  add_queries(*plugin);
  return CL_SUCCESS;
}
