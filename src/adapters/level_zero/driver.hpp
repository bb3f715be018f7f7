// Level Zero's C interface, with owned handles and exceptions.
#pragma once

#include "adapters/level_zero/binding/binding.hpp"

#include <ur_api.h>

#include <memory>

namespace falx::adapter::level_zero {

/// Throws failure unless `status` is ZE_RESULT_SUCCESS.
void check(ze_result_t status, const char* call);

#define FALX_ZE(function, ...) check(FALX_ZE_TRY(function, __VA_ARGS__), #function)

/// Calls a function whose last parameter takes a new handle, and returns that.
#define FALX_ZE_MAKE(kind, function, ...)                                                          \
  [&] {                                                                                            \
    ze_##kind##_handle_t made = nullptr;                                                           \
    FALX_ZE(function, __VA_ARGS__, &made);                                                         \
    return owned<ze_##kind##_handle_t>(made);                                                      \
  }()

struct destroyer {
#define FALX_DESTROY(kind, function)                                                               \
  void operator()(ze_##kind##_handle_t handle) const {                                             \
    if (is_owner) FALX_ZE_TRY(function, handle);                                                   \
  }
  FALX_DESTROY(context, zeContextDestroy)
  FALX_DESTROY(command_queue, zeCommandQueueDestroy)
  FALX_DESTROY(command_list, zeCommandListDestroy)
  FALX_DESTROY(fence, zeFenceDestroy)
  FALX_DESTROY(event_pool, zeEventPoolDestroy)
  FALX_DESTROY(event, zeEventDestroy)
  FALX_DESTROY(module, zeModuleDestroy)
  FALX_DESTROY(module_build_log, zeModuleBuildLogDestroy)
  FALX_DESTROY(kernel, zeKernelDestroy)
#undef FALX_DESTROY

  /// Level Zero counts no references, so a caller's object may only be borrowed.
  bool is_owner = true;
};

template <class Handle> using owned = std::unique_ptr<std::remove_pointer_t<Handle>, destroyer>;

template <class Handle> owned<Handle> take(ur_native_handle_t native, bool given) {
  return {reinterpret_cast<Handle>(native), destroyer{given}};
}

template <class Handle> ur_native_handle_t native_of(const Handle& handle) {
  return reinterpret_cast<ur_native_handle_t>(std::to_address(handle));
}

/// Time-outs, for the functions that wait.
inline constexpr std::uint64_t at_once = 0;
inline constexpr std::uint64_t for_ever = UINT64_MAX;

/// The result of such a function: false if the time ran out.
inline bool has_finished(ze_result_t status, const char* call) {
  if (status != ZE_RESULT_NOT_READY) check(status, call);
  return status == ZE_RESULT_SUCCESS;
}

/// Host memory that devices reach. Freeing it waits for nothing.
std::shared_ptr<void> allocate_visible(ze_context_handle_t context, std::size_t size);

} // namespace falx::adapter::level_zero
