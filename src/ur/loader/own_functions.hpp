// The entry points that the loader itself answers. Their arguments have been validated.
#pragma once

#include <ur_falx.h>

namespace falx::ur::own {

ur_result_t loader_init(ur_device_init_flags_t flags, ur_loader_config_handle_t config);
ur_result_t loader_tear_down();
ur_result_t adapter_get(uint32_t capacity, ur_adapter_handle_t* adapters, uint32_t* total);
ur_result_t device_get_selected(ur_platform_handle_t platform, ur_device_type_t type,
                                uint32_t capacity, ur_device_handle_t* devices, uint32_t* total);
ur_result_t falx_loader_get_native_adapters(uint32_t capacity, ur_adapter_handle_t* adapters,
                                            uint32_t* total);
ur_result_t falx_loader_get_failures(uint32_t capacity, ur_falx_failure_t* failures,
                                     uint32_t* total);
ur_result_t falx_loader_get_last_error(const char** message);
ur_result_t falx_result_get_name(ur_result_t result, const char** name);

ur_result_t loader_config_create(ur_loader_config_handle_t* config);
ur_result_t loader_config_retain(ur_loader_config_handle_t config);
ur_result_t loader_config_release(ur_loader_config_handle_t config);
ur_result_t loader_config_get_info(ur_loader_config_handle_t config, ur_loader_config_info_t query,
                                   size_t capacity, void* value, size_t* size);
ur_result_t loader_config_enable_layer(ur_loader_config_handle_t config, const char* name);
ur_result_t loader_config_set_code_location_callback(ur_loader_config_handle_t config,
                                                     ur_code_location_callback_t callback,
                                                     void* user_data);
ur_result_t loader_config_set_mocking_enabled(ur_loader_config_handle_t config, ur_bool_t enable);

} // namespace falx::ur::own
