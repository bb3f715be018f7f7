#include "ur/loader/config.hpp"

#include "ur/loader/own_functions.hpp"

#include <cstring>

namespace falx::ur::own {

ur_result_t loader_config_create(ur_loader_config_handle_t* config) {
  *config = new ur_loader_config_handle_t_;
  return UR_RESULT_SUCCESS;
}

ur_result_t loader_config_retain(ur_loader_config_handle_t config) {
  ++config->references;
  return UR_RESULT_SUCCESS;
}

ur_result_t loader_config_release(ur_loader_config_handle_t config) {
  if (--config->references == 0) delete config;
  return UR_RESULT_SUCCESS;
}

ur_result_t loader_config_get_info(ur_loader_config_handle_t config, ur_loader_config_info_t query,
                                   size_t capacity, void* value, size_t* size) {
  const auto answer = [&](const void* data, size_t bytes) {
    if (value && capacity < bytes) return UR_RESULT_ERROR_INVALID_SIZE;
    if (value) std::memcpy(value, data, bytes);
    if (size) *size = bytes;
    return UR_RESULT_SUCCESS;
  };
  if (query == UR_LOADER_CONFIG_INFO_AVAILABLE_LAYERS) {
    const std::string names = layer_names(";");
    return answer(names.c_str(), names.size() + 1);
  }
  const uint32_t references = config->references;
  return answer(&references, sizeof references);
}

ur_result_t loader_config_enable_layer(ur_loader_config_handle_t config, const char* name) {
  const std::optional<layer_set> layers = find_layers(name);
  if (!layers) return UR_RESULT_ERROR_LAYER_NOT_PRESENT;
  config->layers |= *layers;
  return UR_RESULT_SUCCESS;
}

ur_result_t loader_config_set_code_location_callback(ur_loader_config_handle_t config,
                                                     ur_code_location_callback_t callback,
                                                     void* user_data) {
  config->locator = {callback, user_data};
  return UR_RESULT_SUCCESS;
}

ur_result_t loader_config_set_mocking_enabled(ur_loader_config_handle_t, ur_bool_t enable) {
  return enable ? UR_RESULT_ERROR_UNSUPPORTED_FEATURE : UR_RESULT_SUCCESS;
}

} // namespace falx::ur::own
