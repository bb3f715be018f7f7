// An adapter as another vendor would write it: most slots are empty, and it lacks Falx's additions.

#include <ur_ddi.h>

#include <stdlib.h>

static ur_result_t get(uint32_t capacity, ur_adapter_handle_t* adapters, uint32_t* total);

static const ur_dditable_t table = {.Adapter = {.pfnGet = get}};
static const ur_dditable_t* adapter = &table;

static ur_result_t get(uint32_t capacity, ur_adapter_handle_t* adapters, uint32_t* total) {
  if (capacity != 0) *adapters = (ur_adapter_handle_t)&adapter;
  *total = 1;
  return UR_RESULT_SUCCESS;
}

ur_result_t urGetAdapterProcAddrTable(ur_api_version_t version, ur_adapter_dditable_t* pDdiTable) {
  if (version != UR_API_VERSION_CURRENT || getenv("FOREIGN_ADAPTER_IS_NEWER"))
    return UR_RESULT_ERROR_UNSUPPORTED_VERSION;
  *pDdiTable = table.Adapter;
  return UR_RESULT_SUCCESS;
}
