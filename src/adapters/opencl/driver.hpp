// OpenCL's C interface, with owned handles and exceptions.
#pragma once

#include "support/exit_handlers.hpp"
#include "support/opencl.hpp"

#include <ur_api.h>

#include <memory>

namespace falx::adapter::opencl {

using falx::opencl::ask;
using falx::opencl::ask_list;
using falx::opencl::ask_text;

/// Call before the drivers are loaded, so that they still work while global objects are destroyed.
inline void postpone_exit_of_drivers() {
  for (const char* library : {"libpocl", "libintelocl", "libLLVM", "libclang-cpp"})
    postpone_exit_handlers(library);
}

/// Throws failure unless `status` is CL_SUCCESS.
void check(cl_int status, const char* call);

#define FALX_CL(function, ...) check(function(__VA_ARGS__), #function)

/// Calls a function that returns an object and takes a place for its status last.
#define FALX_CL_MAKE(function, ...)                                                                \
  [&] {                                                                                            \
    cl_int status = CL_SUCCESS;                                                                    \
    auto* const made = function(__VA_ARGS__, &status);                                             \
    check(status, #function);                                                                      \
    return made;                                                                                   \
  }()

struct releaser {
  void operator()(cl_context handle) const { clReleaseContext(handle); }
  void operator()(cl_command_queue handle) const { clReleaseCommandQueue(handle); }
  void operator()(cl_event handle) const { clReleaseEvent(handle); }
  void operator()(cl_mem handle) const { clReleaseMemObject(handle); }
  void operator()(cl_program handle) const { clReleaseProgram(handle); }
  void operator()(cl_kernel handle) const { clReleaseKernel(handle); }
};

template <class Handle> using owned = std::unique_ptr<std::remove_pointer_t<Handle>, releaser>;

/// A reference to a caller's object: the caller's own if it is `given`, and else a new one.
template <class Handle>
owned<Handle> take(ur_native_handle_t native, bool given, cl_int (*retain)(Handle)) {
  auto* const handle = reinterpret_cast<Handle>(native);
  if (!given) check(retain(handle), "clRetain");
  return owned<Handle>(handle);
}

template <class Handle> ur_native_handle_t to_native(Handle handle) {
  return reinterpret_cast<ur_native_handle_t>(handle);
}

} // namespace falx::adapter::opencl
