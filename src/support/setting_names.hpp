// Every setting that Falx reads. A test compares this table with docs/settings.md.
#pragma once

#include <string_view>

namespace falx::settings {

struct known_setting {
  std::string_view name;
  /// Its value is one file or folder.
  bool is_path = false;
};

inline constexpr known_setting known_settings[] = {
    {.name = "CUDA_HOME", .is_path = true},
    {.name = "CUDA_PATH", .is_path = true},
    {.name = "FALX_CACHE"},
    {.name = "FALX_CACHE_DIR", .is_path = true},
    {.name = "FALX_CACHE_MAX_MB"},
    {.name = "FALX_CHECK"},
    {.name = "FALX_COARSEN"},
    {.name = "FALX_COMPILE_THREADS"},
    {.name = "FALX_CPU_ARCH"},
    {.name = "FALX_CPU_GRID"},
    {.name = "FALX_CPU_LANES"},
    {.name = "FALX_CPU_ONE_SUB_GROUP_SIZE"},
    {.name = "FALX_CPU_THREADS"},
    {.name = "FALX_CUDA_SHARED_USM"},
    {.name = "FALX_DEVICE_PER_RANK"},
    {.name = "FALX_DUMP", .is_path = true},
    {.name = "FALX_DUMP_AFTER"},
    {.name = "FALX_FUSE"},
    {.name = "FALX_HIP_SHARED_USM"},
    {.name = "FALX_LIBDEVICE", .is_path = true},
    {.name = "FALX_LOG"},
    {.name = "FALX_OCML", .is_path = true},
    {.name = "FALX_OPENCL_MEMORY"},
    {.name = "FALX_OVERSUBSCRIBE"},
    {.name = "FALX_PLAN"},
    {.name = "FALX_PREFER_BACKEND"},
    {.name = "FALX_PROFILE"},
    {.name = "FALX_SHIP"},
    {.name = "FALX_SPECIALISE"},
    {.name = "FALX_TEXTURES"},
    {.name = "FALX_TRACE", .is_path = true},
    {.name = "FALX_TUNE"},
    {.name = "ONEAPI_DEVICE_SELECTOR"},
    {.name = "ROCM_PATH", .is_path = true},
    {.name = "SYCL_BE"},
    {.name = "SYCL_CONFIG_FILE_NAME", .is_path = true},
    {.name = "SYCL_DEVICE_ALLOWLIST"},
    {.name = "SYCL_DEVICE_DISABLELIST"},
    {.name = "SYCL_DEVICE_TYPE"},
    {.name = "SYCL_UR_USE_LEVEL_ZERO_V2"},
    {.name = "UR_ADAPTERS_FORCE_LOAD"},
    {.name = "UR_ADAPTERS_SEARCH_PATH"},
    {.name = "UR_ENABLE_LAYERS"},
    {.name = "UR_L0_LEAKS_DEBUG"},
    {.name = "UR_LOADER_USE_LEVEL_ZERO_V2"},
    {.name = "XDG_CACHE_HOME", .is_path = true},
    {.name = "ZE_DEBUG"},
};

/// Gives a warning for each FALX_ name, in the environment or the configuration file, that is no
/// setting. Those that begin FALX_TEST_ belong to the tests. Throws setting_error.
void warn_of_unknown_names();

} // namespace falx::settings
