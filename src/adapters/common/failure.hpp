// Adapter code reports failure by throwing. The boundary in calls/boundary.hpp turns that into a UR
// code and keeps the message for urAdapterGetLastError.
#pragma once

#include "support/error.hpp"

#include <ur_api.h>

namespace falx::adapter {

class failure : public error {
public:
  template <class... Parts>
  explicit failure(ur_result_t result, const Parts&... parts) : error("", parts...), code(result) {}

  ur_result_t code;
  /// The driver's own error number, if it gave one.
  std::int32_t driver_code = 0;
};

/// Why an adapter has nothing to offer on this machine.
class unavailable : public error {
public:
  unavailable(std::string_view reason, std::string what_to_do)
      : error(reason), remedy(std::move(what_to_do)) {}

  std::string remedy;
};

[[noreturn]] inline void unsupported(std::string_view feature) {
  throw failure(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "this device does not support ", feature);
}

} // namespace falx::adapter
