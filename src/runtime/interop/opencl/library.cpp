#include "runtime/interop/opencl/library.hpp"

#include "runtime/platform/context_impl.hpp"
#include "support/shared_library.hpp"

#include <sycl/opencl_interop.hpp>

#include <algorithm>

namespace falx::runtime::opencl {

const functions& api() {
  static const functions all = [] {
    const shared_library library("libOpenCL.so.1");
    library.keep_loaded();
#define FALX_FIND(name) library.find<decltype(::name)>(#name),
    return functions{FALX_OPENCL_FUNCTIONS(FALX_FIND)};
#undef FALX_FIND
  }();
  return all;
}

void check(cl_int status, const char* call, errc code, std::string_view log) {
  if (status == CL_SUCCESS) return;
  const sycl::exception failure(
      code, concat(call, " failed with OpenCL's error ", status, log.empty() ? "" : ": ", log));
  sycl::detail::opencl_code_of(failure) = status;
  throw sycl::exception(failure);
}

cl_context handle_of(const context_impl& context) {
  return sycl::detail::from_number<cl_context>(native_handle(sycl::backend::opencl, context));
}

cl_device_id handle_of(const device_impl& device) {
  return sycl::detail::from_number<cl_device_id>(native_handle(sycl::backend::opencl, device));
}

void expect_context(cl_context found, const context_impl& expected, const char* kind) {
  if (found != handle_of(expected))
    fail(errc::invalid, "the native object is no ", kind, " of the context");
}

namespace {

bool lists(const std::string& names, std::string_view name) {
  return std::ranges::count(split(names, ' '), name) != 0;
}

} // namespace
} // namespace falx::runtime::opencl

namespace sycl::detail {

namespace cl_side = ::falx::runtime::opencl;

bool has_opencl_extension(const platform& subject, list_view<char> name) {
  auto* const handle = get_native<backend::opencl>(subject);
  return cl_side::lists(
      cl_side::ask_text(cl_side::api().clGetPlatformInfo, handle, CL_PLATFORM_EXTENSIONS),
      std::string(name));
}

bool has_opencl_extension(const device& subject, list_view<char> name) {
  auto* const handle = cl_side::handle_of(*impl_of(subject));
  return cl_side::lists(
      cl_side::ask_text(cl_side::api().clGetDeviceInfo, handle, CL_DEVICE_EXTENSIONS),
      std::string(name));
}

#define FALX_COUNTED(handle, function, query)                                                      \
  cl_uint opencl_references_to(handle object) {                                                    \
    return cl_side::ask<cl_uint>(cl_side::api().function, object, query);                          \
  }
FALX_COUNTED(cl_device_id, clGetDeviceInfo, CL_DEVICE_REFERENCE_COUNT)
FALX_COUNTED(cl_context, clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT)
FALX_COUNTED(cl_command_queue, clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT)
FALX_COUNTED(cl_event, clGetEventInfo, CL_EVENT_REFERENCE_COUNT)
FALX_COUNTED(cl_mem, clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT)
FALX_COUNTED(cl_program, clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT)
FALX_COUNTED(cl_kernel, clGetKernelInfo, CL_KERNEL_REFERENCE_COUNT)
FALX_COUNTED(cl_sampler, clGetSamplerInfo, CL_SAMPLER_REFERENCE_COUNT)
#undef FALX_COUNTED

} // namespace sycl::detail
