// What a test can set and see in the mock adapter. Each copy of the library has its own.
#pragma once

#include <ur_api.h>

#include <atomic>

namespace falx::test {

struct mock_controls {
  ur_backend_t backend = UR_BACKEND_NATIVE_CPU;
  ur_result_t get_result = UR_RESULT_SUCCESS;
  std::uint32_t adapter_count = 1;
  const char* reason = nullptr;
  const char* remedy = nullptr;
  ur_result_t release_result = UR_RESULT_SUCCESS; ///< Of urContextRelease.

  std::atomic<int> starts{0};     ///< Calls to urAdapterGet.
  std::atomic<int> references{0}; ///< To the adapter.
  int copies = 0;                 ///< Calls to urEnqueueUSMMemcpy.
  int launches = 0;               ///< Calls to urFalxEnqueueKernel.
};

/// The name under which the library exports them.
inline constexpr const char* mock_controls_symbol = "falx_mock_controls";

/// The size of each of its allocations.
inline constexpr std::size_t mock_allocation_bytes = 64;

} // namespace falx::test
