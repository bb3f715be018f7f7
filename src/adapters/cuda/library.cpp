#include "adapters/cuda/library.hpp"

#include "support/exit_handlers.hpp"
#include "support/shared_library.hpp"

#include <cstdlib>

namespace falx::adapter::cuda {
namespace {

constexpr const char* library_name = "libcuda.so.1";
constexpr int oldest_version = 12'000;
constexpr const char* install_driver = "install NVIDIA's driver, release 525 or later; in a "
                                       "container, give it access to the GPU";

struct meaning {
  ur_result_t code;
  const char* explanation = "";
};

meaning interpret(int result) {
  switch (result) {
  case CUDA_ERROR_INVALID_HANDLE:
  case CUDA_ERROR_INVALID_VALUE: return {UR_RESULT_ERROR_INVALID_VALUE};
  case CUDA_ERROR_OUT_OF_MEMORY: return {UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY};
  case CUDA_ERROR_INVALID_DEVICE: return {UR_RESULT_ERROR_INVALID_DEVICE};
  case CUDA_ERROR_INVALID_CONTEXT: return {UR_RESULT_ERROR_INVALID_CONTEXT};
  case CUDA_ERROR_NOT_INITIALIZED:
    return {UR_RESULT_ERROR_UNINITIALIZED, "; a child of fork() cannot use its parent's GPU"};
  case CUDA_ERROR_DEINITIALIZED:
    return {UR_RESULT_ERROR_UNINITIALIZED, "; finish using the GPU before main returns"};
  case CUDA_ERROR_DEVICE_UNAVAILABLE:
    return {UR_RESULT_ERROR_DEVICE_NOT_AVAILABLE, "; another process may have it to itself"};
  case CUDA_ERROR_INVALID_IMAGE:
  case CUDA_ERROR_NO_BINARY_FOR_GPU: return {UR_RESULT_ERROR_INVALID_BINARY};
  case CUDA_ERROR_INVALID_PTX: return {UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE};
  case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    return {UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE, "; update NVIDIA's driver"};
  case CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER:
    return {UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "; update NVIDIA's driver"};
  case CUDA_ERROR_PEER_ACCESS_UNSUPPORTED:
  case CUDA_ERROR_NOT_SUPPORTED: return {UR_RESULT_ERROR_UNSUPPORTED_FEATURE};
  case CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED:
  case CUDA_ERROR_PEER_ACCESS_NOT_ENABLED: return {UR_RESULT_ERROR_INVALID_OPERATION};
  case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
  case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE: return {UR_RESULT_ERROR_OUT_OF_RESOURCES};
  case CUDA_ERROR_ECC_UNCORRECTABLE:
  case CUDA_ERROR_ILLEGAL_ADDRESS:
  case CUDA_ERROR_LAUNCH_TIMEOUT:
  case CUDA_ERROR_ASSERT:
  case CUDA_ERROR_HARDWARE_STACK_ERROR:
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
  case CUDA_ERROR_MISALIGNED_ADDRESS:
  case CUDA_ERROR_INVALID_ADDRESS_SPACE:
  case CUDA_ERROR_INVALID_PC:
  case CUDA_ERROR_LAUNCH_FAILED:
    return {UR_RESULT_ERROR_DEVICE_LOST,
            "; an earlier kernel faulted, and this process cannot use the GPU again"};
  default: return {UR_RESULT_ERROR_ADAPTER_SPECIFIC};
  }
}

std::string remedy_for_init(int result) {
  switch (result) {
  case CUDA_ERROR_STUB_LIBRARY: return "take the CUDA toolkit's stubs folder off LD_LIBRARY_PATH";
  case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
    return "reboot, so that NVIDIA's kernel module matches the installed driver";
  case CUDA_ERROR_NO_DEVICE:
  case CUDA_ERROR_INVALID_DEVICE:
    if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES"))
      return concat("unset or correct CUDA_VISIBLE_DEVICES, which is \"", visible, "\"");
    [[fallthrough]];
  default: return "check that nvidia-smi lists the GPU for this user";
  }
}

shared_library open_library() {
  try {
    return shared_library(library_name);
  } catch (const error& cause) {
    throw unavailable(concat("NVIDIA's driver did not load: ", cause.what()), install_driver);
  }
}

} // namespace

int driver_version() {
  int version = 0;
  cuDriverGetVersion(&version);
  return version;
}

void start_driver() {
  // compute-sanitizer shuts down with the exit handlers, and crashes if the driver outlives it.
  if (!std::getenv("NV_SANITIZER_INJECTION_PORT_BASE")) postpone_exit_handlers(library_name);
  const shared_library library = open_library();
  library.keep_loaded();
#define FALX_BIND(name, ...) name.bind(library);
  FALX_CUDA_FUNCTIONS(FALX_BIND)
#undef FALX_BIND

  if (const int result = cuInit.attempt(0); result != CUDA_SUCCESS)
    throw unavailable(cuda_hip::call_failure(cuInit.name, result).what(), remedy_for_init(result));
  if (const int version = driver_version(); version < oldest_version)
    throw unavailable(concat("NVIDIA's driver offers CUDA ", version / 1000, ", and 12 is needed"),
                      install_driver);
}

} // namespace falx::adapter::cuda

falx::adapter::failure falx::adapter::cuda_hip::call_failure(const char* call, int result) {
  using namespace cuda;
  if (result == absent_function) result = CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER;
  std::string text = concat(call, " failed with ");
  const char* name = nullptr;
  const char* description = nullptr;
  if (cuGetErrorName.attempt(result, &name) == CUDA_SUCCESS &&
      cuGetErrorString.attempt(result, &description) == CUDA_SUCCESS)
    text += concat(name, " (", description, ")");
  else
    text += concat("CUDA error ", result);
  const meaning known = interpret(result);
  failure made(known.code, text, known.explanation);
  made.driver_code = result;
  return made;
}
