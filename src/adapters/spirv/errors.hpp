// From the error numbers of OpenCL or Level Zero to failures.
#pragma once

#include "adapters/common/failure.hpp"

#include <algorithm>
#include <span>

namespace falx::adapter::spirv {

struct known_error {
  std::int32_t status;
  const char* name;
  ur_result_t result;
};

[[noreturn]] inline void fail_call(const char* call, std::int32_t status,
                                   std::span<const known_error> known_errors) {
  const auto known = std::ranges::find(known_errors, status, &known_error::status);
  failure cause =
      known != known_errors.end()
          ? failure(known->result, call, " failed with ", known->name)
          : failure(UR_RESULT_ERROR_ADAPTER_SPECIFIC, call, " failed with error ", status);
  cause.driver_code = status;
  throw failure(cause);
}

} // namespace falx::adapter::spirv
