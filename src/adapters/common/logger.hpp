#pragma once

#include <ur_api.h>

namespace falx::adapter {

/// Where log_line() sends the lines of `level` and above.
void set_log_callback(ur_logger_callback_t callback, void* data, ur_logger_level_t level);
void set_log_level(ur_logger_level_t level);

} // namespace falx::adapter
