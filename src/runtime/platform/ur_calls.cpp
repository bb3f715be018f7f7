#include "runtime/platform/ur_calls.hpp"

#include "runtime/platform/device_impl.hpp"

namespace falx::runtime::ur {
namespace {

struct meaning {
  errc code;
  const char* remedy = nullptr;
};

meaning meaning_of(ur_result_t result) {
  switch (result) {
  case UR_RESULT_ERROR_OUT_OF_HOST_MEMORY:
  case UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY:
  case UR_RESULT_ERROR_MEM_OBJECT_ALLOCATION_FAILURE:
  case UR_RESULT_ERROR_INVALID_USM_SIZE:
  case UR_RESULT_ERROR_INVALID_BUFFER_SIZE:
    return {errc::memory_allocation, "free some memory, or ask for less"};
  case UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE:
  case UR_RESULT_ERROR_INVALID_WORK_ITEM_SIZE:
  case UR_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION:
    return {errc::nd_range, "keep within the kernel's and the device's work-group limits"};
  case UR_RESULT_ERROR_INVALID_BINARY:
  case UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE:
  case UR_RESULT_ERROR_PROGRAM_LINK_FAILURE:
    return {errc::build, "FALX_LOG=jit shows how the kernel was compiled"};
  case UR_RESULT_ERROR_DEVICE_LOST:
  case UR_RESULT_ERROR_DEVICE_REQUIRES_RESET:
    return {errc::runtime, "this process cannot use the device again"};
  case UR_RESULT_ERROR_UNSUPPORTED_FEATURE:
  case UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION: return {errc::feature_not_supported};
  case UR_RESULT_ERROR_INVALID_KERNEL_ARGS:
  case UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX:
  case UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE: return {errc::kernel_argument};
  case UR_RESULT_ERROR_PROFILING_INFO_NOT_AVAILABLE:
  case UR_RESULT_ERROR_DEVICE_PARTITION_FAILED:
  case UR_RESULT_ERROR_INVALID_DEVICE_PARTITION_COUNT:
  case UR_RESULT_ERROR_INVALID_NULL_POINTER:
  case UR_RESULT_ERROR_INVALID_SIZE:
  case UR_RESULT_ERROR_INVALID_VALUE: return {errc::invalid};
  default: return {errc::runtime};
  }
}

/// Adds what the adapter has to say of this thread's last failure, so no other call may come first.
[[noreturn]] void raise_on(ur_result_t result, const char* call, std::string_view subject,
                           const platform_impl& platform) {
  const char* message = nullptr;
  std::int32_t driver_code = 0;
  urAdapterGetLastError(platform.adapter(), &message, &driver_code);
  const auto [code, remedy] = meaning_of(result);
  sycl::exception failure(code, concat(call, " failed on ", subject, " with ", name_of(result),
                                       message && *message ? concat(": ", message) : "",
                                       remedy ? concat("; ", remedy) : ""));
  // Only OpenCL's codes are negative.
  sycl::detail::opencl_code_of(failure) = std::min(driver_code, 0);
  throw sycl::exception(failure);
}

} // namespace

std::string name_of(ur_result_t result) {
  const char* name = nullptr;
  if (urFalxResultGetName(result, &name) == UR_RESULT_SUCCESS) return name;
  return concat("UR result ", static_cast<unsigned>(result));
}

void raise(ur_result_t result, const char* call, const device_impl& subject) {
  raise_on(result, call, subject.description(), subject.platform());
}

void raise(ur_result_t result, const char* call, const platform_impl& subject) {
  raise_on(result, call, concat("the ", subject.backend_name(), " back end"), subject);
}

session::session() {
  const ur_result_t result = urLoaderInit(0, nullptr);
  if (result == UR_RESULT_SUCCESS) return;
  const char* message = nullptr;
  urFalxLoaderGetLastError(&message);
  if (message && *message) fail(errc::invalid, message);
  fail(errc::runtime, "urLoaderInit failed with ", name_of(result));
}

session::session(const session&) : session() {}

session::~session() { urLoaderTearDown(); }

} // namespace falx::runtime::ur
