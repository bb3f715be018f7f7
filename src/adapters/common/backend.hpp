// The root of an adapter. An adapter library defines `backend_id` and open_backend(), and derives
// from the classes of this folder; every UR entry point is implemented once, in calls/.
#pragma once

#include "adapters/common/device.hpp"

#include <memory>

namespace falx::adapter {

class backend {
public:
  virtual ~backend() = default;

  std::vector<ref<platform>> platforms;
};

extern const ur_backend_t backend_id;

/// Called by the first urAdapterGet; the result lives until the last urAdapterRelease, and may then
/// be opened again. Throws `unavailable` where there is no driver or no device.
std::unique_ptr<backend> open_backend();

/// To the callback of urAdapterSetLoggerCallback, and to standard error under FALX_LOG=adapter.
void log_line(ur_logger_level_t level, const std::string& line);

/// For clean-up, which must go on although a lost device fails every call.
template <class Step> void log_if_it_fails(Step step) noexcept {
  try {
    step();
  } catch (const std::exception& cause) {
    log_line(UR_LOGGER_LEVEL_ERROR, cause.what());
  }
}

} // namespace falx::adapter
