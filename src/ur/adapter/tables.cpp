#include "ur/adapter/tables.hpp"

#include "ur/dispatch_tables.hpp"

#include <ur_lists.hpp>

namespace falx::ur {
namespace {

template <typename... Params> void make_unsupported(ur_result_t (*&slot)(Params...)) {
  slot = [](Params...) { return UR_RESULT_ERROR_UNSUPPORTED_FEATURE; };
}

const dispatch_tables& own_tables() {
  static const dispatch_tables tables = [] {
    dispatch_tables filled{};
#define FALX_STUB(function, table, slot) make_unsupported(filled.table.slot);
    FALX_UR_SLOTS(FALX_STUB)
    FALX_UR_ADDED_SLOTS(FALX_STUB)
    fill_tables(filled, filled.Falx);
    return filled;
  }();
  return tables;
}

} // namespace

const ur_dditable_t* dispatch_table() { return &own_tables(); }

} // namespace falx::ur

#define FALX_EXPORT_TABLE(table, type)                                                             \
  ur_result_t urGet##table##ProcAddrTable(ur_api_version_t version, type* pDdiTable) {             \
    return falx::ur::copy_table(falx::ur::own_tables().table, version, pDdiTable);                 \
  }
FALX_UR_TABLES(FALX_EXPORT_TABLE)

ur_result_t urFalxGetDispatchTable(const ur_falx_dditable_t** ppTable, size_t* pSize) {
  *ppTable = &falx::ur::own_tables().Falx;
  *pSize = sizeof(ur_falx_dditable_t);
  return UR_RESULT_SUCCESS;
}
