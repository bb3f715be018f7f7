#pragma once

#include <ur_ddi.h>
#include <ur_falx.h>

namespace falx::ur {

/// What the first word of a handle points to. Other vendors' adapters have only the first part.
struct dispatch_tables : ur_dditable_t {
  ur_falx_dditable_t Falx;
};

/// What every urGet*ProcAddrTable does.
template <typename Table>
ur_result_t copy_table(const Table& table, ur_api_version_t version, Table* copy) {
  if (copy == nullptr) {
    return UR_RESULT_ERROR_INVALID_NULL_POINTER;
  }
  if (version != UR_API_VERSION_CURRENT) {
    return UR_RESULT_ERROR_UNSUPPORTED_VERSION;
  }
  *copy = table;
  return UR_RESULT_SUCCESS;
}

} // namespace falx::ur
