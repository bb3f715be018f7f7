// The loader's entry points as tables, for programs that open it with dlopen.

#include "ur/dispatch_tables.hpp"

#include <ur_lists.hpp>

namespace {

constexpr ur_dditable_t entry_points = [] {
  ur_dditable_t tables{};
#define FALX_SET_SLOT(function, table, slot) tables.table.slot = function;
  FALX_UR_SLOTS(FALX_SET_SLOT)
  return tables;
}();

} // namespace

#define FALX_EXPORT_TABLE(table, type)                                                             \
  ur_result_t urGet##table##ProcAddrTable(ur_api_version_t version, type* pDdiTable) {             \
    return falx::ur::copy_table(entry_points.table, version, pDdiTable);                           \
  }
FALX_UR_TABLES(FALX_EXPORT_TABLE)
