// OpenCL itself, for the objects that a program hands over or asks for. UR has no calls for their
// counts, their states or their memory.
#pragma once

#include "runtime/interop/natives.hpp"
#include "support/opencl.hpp"

#include <sycl/backend_traits.hpp>

// clang-format off
#define FALX_OPENCL_FUNCTIONS(X) \
  X(clGetPlatformInfo) X(clGetDeviceInfo) X(clGetContextInfo) X(clGetCommandQueueInfo) \
  X(clGetEventInfo) X(clGetMemObjectInfo) X(clGetImageInfo) X(clGetProgramInfo) \
  X(clGetProgramBuildInfo) X(clGetKernelInfo) X(clGetSamplerInfo) \
  X(clRetainDevice) X(clRetainContext) X(clRetainCommandQueue) X(clRetainEvent) \
  X(clRetainMemObject) X(clRetainProgram) X(clRetainKernel) \
  X(clReleaseCommandQueue) X(clReleaseEvent) X(clReleaseMemObject) X(clReleaseProgram) \
  X(clReleaseKernel) X(clCreateCommandQueue) X(clFlush) X(clFinish) X(clSetEventCallback) \
  X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueReadImage) X(clEnqueueWriteImage) \
  X(clCreateBuffer) X(clCompileProgram) X(clLinkProgram) X(clCreateKernel)
// clang-format on

namespace falx::runtime::opencl {

using falx::opencl::ask;
using falx::opencl::ask_list;
using falx::opencl::ask_text;

struct functions {
#define FALX_POINTER(name) decltype(&::name) name; // NOLINT(bugprone-macro-parentheses)
  FALX_OPENCL_FUNCTIONS(FALX_POINTER)
#undef FALX_POINTER
};

/// Opens the library at the first call.
const functions& api();

/// Unless `status` is CL_SUCCESS, throws an exception that holds it.
void check(cl_int status, const char* call, errc code = errc::invalid, std::string_view log = {});

/// Each takes a reference, and returns its argument.
template <class Handle> Handle retained(Handle handle) {
  const auto retain = std::get<cl_int (*)(Handle)>(std::tuple(
      api().clRetainDevice, api().clRetainContext, api().clRetainCommandQueue, api().clRetainEvent,
      api().clRetainMemObject, api().clRetainProgram, api().clRetainKernel));
  check(retain(handle), "clRetain");
  return handle;
}

/// Owns one reference.
template <class Handle> class held final : public shared_object {
public:
  explicit held(Handle owned) : handle(owned) {}
  ~held() override {
    std::get<cl_int (*)(Handle)>(std::tuple(api().clReleaseCommandQueue, api().clReleaseEvent,
                                            api().clReleaseMemObject, api().clReleaseProgram,
                                            api().clReleaseKernel))(handle);
  }

  const Handle handle;
};

template <class Handle> ref<held<Handle>> share(Handle handle) {
  return make_ref<held<Handle>>(retained(handle));
}

// These take no reference. Each throws errc::backend_mismatch for another back end's object.
cl_context handle_of(const context_impl& context);
cl_device_id handle_of(const device_impl& device);

/// Throws errc::invalid unless the two are the same context.
void expect_context(cl_context found, const context_impl& expected, const char* kind);

} // namespace falx::runtime::opencl
