#include "adapters/opencl/queue.hpp"

namespace falx::adapter::opencl {

ur_event_status_t event::status() {
  switch (ask<cl_int>(clGetEventInfo, id(), CL_EVENT_COMMAND_EXECUTION_STATUS)) {
  case CL_COMPLETE: return UR_EVENT_STATUS_COMPLETE;
  case CL_RUNNING: return UR_EVENT_STATUS_RUNNING;
  case CL_SUBMITTED:
  case CL_QUEUED: return UR_EVENT_STATUS_SUBMITTED;
  default: return UR_EVENT_STATUS_ERROR;
  }
}

void event::wait() {
  auto* const handle = id();
  FALX_CL(clWaitForEvents, 1, &handle);
}

std::uint64_t event::time(ur_profiling_info_t moment) {
  wait();
  cl_profiling_info query = CL_PROFILING_COMMAND_END;
  if (moment == UR_PROFILING_INFO_COMMAND_QUEUED || moment == UR_PROFILING_INFO_COMMAND_SUBMIT)
    query = CL_PROFILING_COMMAND_QUEUED;
  if (moment == UR_PROFILING_INFO_COMMAND_START) query = CL_PROFILING_COMMAND_START;
  auto* const command = first_ && query != CL_PROFILING_COMMAND_END ? first_.get() : id();
  cl_ulong nanoseconds = 0;
  FALX_CL(clGetEventProfilingInfo, command, query, sizeof nanoseconds, &nanoseconds, nullptr);
  return nanoseconds;
}

} // namespace falx::adapter::opencl
