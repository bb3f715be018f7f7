#include "adapters/common/calls/boundary.hpp"

#include "adapters/common/backend.hpp"

#include <cstdio>

namespace falx::adapter::calls {
namespace {

/// Has no destructor, so calls from the destructors of a program's globals can still fail safely.
thread_local struct {
  char message[2048];
  std::int32_t code;
} last_error;

ur_result_t keep(ur_result_t result, const char* message, std::int32_t driver_code = 0) {
  std::snprintf(last_error.message, sizeof last_error.message, "%s", message);
  last_error.code = driver_code != 0 ? driver_code : result;
  if (result != UR_RESULT_ERROR_OUT_OF_HOST_MEMORY) log_line(UR_LOGGER_LEVEL_ERROR, message);
  return result;
}

ur_result_t get_last_error(ur_adapter_handle_t, const char** message, std::int32_t* code) {
  *message = last_error.message;
  *code = last_error.code;
  return UR_RESULT_SUCCESS;
}

} // namespace

ur_result_t report_current_exception() noexcept {
  try {
    throw;
  } catch (const failure& cause) {
    return keep(cause.code, cause.what(), cause.driver_code);
  } catch (const setting_error& cause) {
    return keep(UR_RESULT_ERROR_INVALID_VALUE, cause.what());
  } catch (const std::bad_alloc&) {
    return keep(UR_RESULT_ERROR_OUT_OF_HOST_MEMORY, "the host is out of memory");
  } catch (const std::exception& cause) {
    return keep(UR_RESULT_ERROR_ADAPTER_SPECIFIC, cause.what());
  } catch (...) {
    return keep(UR_RESULT_ERROR_ADAPTER_SPECIFIC, "a callback threw an exception");
  }
}

ur_result_t report_unknown_query() noexcept {
  return keep(UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION, "the adapter has no answer to that query");
}

} // namespace falx::adapter::calls

void falx::ur::fill_tables(ur_dditable_t& table, ur_falx_dditable_t& falx) {
  using namespace adapter::calls;
  table.Adapter.pfnGetLastError = get_last_error;
  add_adapter_calls(table, falx);
  add_device_calls(table, falx);
  add_memory_calls(table);
  add_image_calls(table);
  add_program_calls(table);
  add_queue_calls(table);
  add_enqueue_calls(table, falx);
  add_command_buffer_calls(table, falx);
}
