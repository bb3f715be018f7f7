// Tracing: one line on standard error for each call, when it returns.
#pragma once

#include "ur/layers/description.hpp"

#include <ur_api.h>

#include <chrono>
#include <string>
#include <vector>

namespace falx::ur {

/// What urLoaderConfigSetCodeLocationCallback was given.
struct code_locator {
  ur_code_location_callback_t callback = nullptr;
  void* user_data = nullptr;
};

/// Must not be called while calls are being traced.
void set_code_locator(code_locator locator);

/// Does nothing unless tracing is on when the call begins or ends.
class call_trace {
public:
  explicit call_trace(const call& current);
  /// Returns `result`.
  ur_result_t finish(ur_result_t result) const;

private:
  const call& call_;
  bool was_tracing_;
  /// Formatted beforehand, since a call may overwrite what its inputs point to.
  std::vector<std::string> arguments_;
  std::chrono::steady_clock::time_point start_;
};

} // namespace falx::ur
