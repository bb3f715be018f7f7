#include "adapters/opencl/driver.hpp"

#include "adapters/common/failure.hpp"

#include <algorithm>
#include <array>

namespace falx::adapter::opencl {
namespace {

struct known_error {
  cl_int status;
  const char* name;
  ur_result_t result;
};

#define FALX_MAPPED(status, result)                                                                \
  known_error { CL_##status, "CL_" #status, UR_RESULT_ERROR_##result }
#define FALX_ALIKE(status) FALX_MAPPED(status, status)
constexpr std::array known_errors{
    FALX_ALIKE(DEVICE_NOT_AVAILABLE),
    FALX_ALIKE(OUT_OF_RESOURCES),
    FALX_ALIKE(OUT_OF_HOST_MEMORY),
    FALX_ALIKE(PROFILING_INFO_NOT_AVAILABLE),
    FALX_ALIKE(INVALID_VALUE),
    FALX_ALIKE(INVALID_DEVICE),
    FALX_ALIKE(INVALID_CONTEXT),
    FALX_ALIKE(INVALID_QUEUE_PROPERTIES),
    FALX_ALIKE(INVALID_BINARY),
    FALX_ALIKE(INVALID_PROGRAM),
    FALX_ALIKE(INVALID_PROGRAM_EXECUTABLE),
    FALX_ALIKE(INVALID_KERNEL_NAME),
    FALX_ALIKE(INVALID_KERNEL),
    FALX_ALIKE(INVALID_KERNEL_ARGS),
    FALX_ALIKE(INVALID_WORK_GROUP_SIZE),
    FALX_ALIKE(INVALID_WORK_ITEM_SIZE),
    FALX_ALIKE(INVALID_EVENT),
    FALX_ALIKE(INVALID_EVENT_WAIT_LIST),
    FALX_ALIKE(INVALID_OPERATION),
    FALX_MAPPED(INVALID_COMMAND_QUEUE, INVALID_QUEUE),
    FALX_MAPPED(INVALID_BUFFER_SIZE, INVALID_USM_SIZE),
    FALX_MAPPED(INVALID_ARG_INDEX, INVALID_KERNEL_ARGUMENT_INDEX),
    FALX_MAPPED(INVALID_ARG_SIZE, INVALID_KERNEL_ARGUMENT_SIZE),
    FALX_MAPPED(INVALID_ARG_VALUE, INVALID_ARGUMENT),
    FALX_MAPPED(MEM_COPY_OVERLAP, INVALID_VALUE),
    FALX_MAPPED(MEM_OBJECT_ALLOCATION_FAILURE, OUT_OF_DEVICE_MEMORY),
    FALX_MAPPED(BUILD_PROGRAM_FAILURE, PROGRAM_BUILD_FAILURE),
    FALX_MAPPED(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, IN_EVENT_LIST_EXEC_STATUS),
};

} // namespace

void check(cl_int status, const char* call) {
  if (status == CL_SUCCESS) return;
  const auto* known = std::ranges::find(known_errors, status, &known_error::status);
  failure cause =
      known != known_errors.end()
          ? failure(known->result, call, " failed with ", known->name)
          : failure(UR_RESULT_ERROR_ADAPTER_SPECIFIC, call, " failed with error ", status);
  cause.driver_code = status;
  throw failure(cause);
}

} // namespace falx::adapter::opencl
