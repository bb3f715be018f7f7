// The devices of a platform that ONEAPI_DEVICE_SELECTOR selects.
#pragma once

#include <ur_api.h>

#include <map>
#include <vector>

namespace falx::ur {

class device_selection {
public:
  using devices = std::vector<ur_device_handle_t>;

  device_selection() = default;
  device_selection(const device_selection&) = delete;
  device_selection& operator=(const device_selection&) = delete;
  ~device_selection();

  /// Reads the setting afresh, and throws setting_error. The caller gets no references.
  devices select(ur_platform_handle_t platform, ur_device_type_t type);

private:
  const devices& parts_of(ur_device_handle_t device);

  /// Kept, so that each call gives the same handles.
  std::map<ur_device_handle_t, devices> parts_;
};

} // namespace falx::ur
