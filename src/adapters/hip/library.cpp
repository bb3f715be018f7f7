#include "adapters/hip/library.hpp"

#include "support/exit_handlers.hpp"
#include "support/settings.hpp"

namespace falx::adapter {
namespace hip {
namespace {

const char* (*error_name)(int) = nullptr;

ur_result_t code_for(int result) {
  switch (result) {
  case hipErrorInvalidHandle:
  case hipErrorInvalidValue: return UR_RESULT_ERROR_INVALID_VALUE;
  case hipErrorOutOfMemory: return UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
  case hipErrorInvalidDevice: return UR_RESULT_ERROR_INVALID_DEVICE;
  case hipErrorInvalidImage:
  case hipErrorInvalidKernelFile:
  case hipErrorNoBinaryForGpu: return UR_RESULT_ERROR_INVALID_BINARY;
  case cuda_hip::absent_function:
  case hipErrorPeerAccessUnsupported:
  case hipErrorNotSupported: return UR_RESULT_ERROR_UNSUPPORTED_FEATURE;
  case hipErrorPeerAccessAlreadyEnabled:
  case hipErrorPeerAccessNotEnabled: return UR_RESULT_ERROR_INVALID_OPERATION;
  case hipErrorLaunchOutOfResources: return UR_RESULT_ERROR_OUT_OF_RESOURCES;
  case hipErrorECCNotCorrectable:
  case hipErrorIllegalAddress:
  case hipErrorLaunchTimeOut:
  case hipErrorAssert:
  case hipErrorLaunchFailure: return UR_RESULT_ERROR_DEVICE_LOST;
  default: return UR_RESULT_ERROR_ADAPTER_SPECIFIC;
  }
}

/// ROCm is often installed where the dynamic linker does not look.
shared_library open_library() {
  const std::string rocm = settings::text("ROCM_PATH").value_or("/opt/rocm") + "/lib/";
  std::string first_cause;
  for (const std::string& folder : {std::string(), rocm}) {
    for (const char* name : {"libamdhip64.so.6", "libamdhip64.so.7"}) {
      try {
        return shared_library(folder + name);
      } catch (const error& cause) {
        if (first_cause.empty()) first_cause = cause.what();
      }
    }
  }
  throw unavailable("AMD's HIP runtime did not load: " + first_cause,
                    "install ROCm 6 or 7, and set ROCM_PATH unless it is in /opt/rocm");
}

} // namespace

void start_driver() {
  postpone_exit_handlers("libamdhip64.so");
  const shared_library library = open_library();
  library.keep_loaded();
  error_name = library.find<const char*(int)>("hipGetErrorName");
#define FALX_BIND(name, ...) name.bind(library);
  FALX_HIP_FUNCTIONS(FALX_BIND)
  FALX_HIP_6_FUNCTIONS(FALX_BIND)
#undef FALX_BIND

  int count = 0;
  try {
    hipInit(0);
    hipGetDeviceCount(&count);
  } catch (const failure& cause) {
    throw unavailable(cause.what(), "check that rocminfo lists the GPU for this user, and that "
                                    "HIP_VISIBLE_DEVICES does not hide it");
  }
}

} // namespace hip

failure cuda_hip::call_failure(const char* call, int result) {
  const char* name = result == absent_function ? "no such function; update ROCm"
                     : hip::error_name         ? hip::error_name(result)
                                               : "an error";
  failure made(hip::code_for(result), call, " failed with ", name, " (", result, ')');
  made.driver_code = result;
  return made;
}

} // namespace falx::adapter
