#include "ur/loader/adapter.hpp"

#include "support/error.hpp"
#include "support/shared_library.hpp"
#include "ur/layers/call.hpp"
#include "ur/loader/dispatch.hpp"

#include <algorithm>
#include <cstring>

namespace falx::ur {
namespace {

std::string describe(ur_result_t result) {
  const char* name = name_of(result);
  return name ? name : concat("error ", static_cast<unsigned>(result));
}

ur_pfnAdapterGet_t find_adapter_get(const shared_library& library, const std::string& path) {
  const auto getter =
      library.find<decltype(urGetAdapterProcAddrTable)>("urGetAdapterProcAddrTable");
  if (!getter || getter == &urGetAdapterProcAddrTable)
    throw error(path, " is not a Unified Runtime adapter");
  ur_adapter_dditable_t table{};
  if (const ur_result_t result = getter(UR_API_VERSION_CURRENT, &table))
    throw error(path, " does not offer version 0.12 of the API: ", describe(result));
  if (!table.pfnGet) throw error(path, " has no urAdapterGet");
  return table.pfnGet;
}

/// Copies the slots that both sides know of, and returns the adapter's table if that is all of
/// them.
const void* read_additions(const shared_library& library, ur_falx_dditable_t& copy) {
  const auto getter = library.find<decltype(urFalxGetDispatchTable)>("urFalxGetDispatchTable");
  const ur_falx_dditable_t* table = nullptr;
  size_t size = 0;
  if (call_slot(getter, &table, &size) != UR_RESULT_SUCCESS) return nullptr;
  std::memcpy(&copy, table, std::min(size, sizeof copy));
  return size >= sizeof copy ? table : nullptr;
}

failure explain_absence(const std::string& name, ur_result_t result,
                        const ur_falx_dditable_t& additions) {
  const char* reason = nullptr;
  const char* remedy = nullptr;
  call_slot(additions.pfnAdapterGetFailure, &reason, &remedy);
  const bool has_failed = result != UR_RESULT_SUCCESS;
  const std::string plain_reason =
      has_failed ? "its adapter failed to start: " + describe(result) : "it found no device";
  return {name, reason && *reason ? reason : plain_reason,
          remedy && *remedy ? remedy : "check that the device's driver is installed and working",
          has_failed ? UR_FALX_FAILURE_KIND_BROKEN : UR_FALX_FAILURE_KIND_NOTHING_TO_OFFER};
}

} // namespace

adapter::adapter(const std::string& name, const std::string& path) try {
  const shared_library library(path);
  library.keep_loaded();
  const ur_pfnAdapterGet_t get = find_adapter_get(library, path);
  const void* own_additions = read_additions(library, additions_);

  uint32_t count = 0;
  const ur_result_t result = get(1, &handle_, &count);
  if (result != UR_RESULT_SUCCESS || count == 0) throw explain_absence(name, result, additions_);
  if (count != 1) throw error(path, " answered urAdapterGet with ", count, " adapters, not 1");
  if (!handle_ || read_word(handle_, sizeof(void*)) == 0)
    throw error(path, " made a handle that does not begin with its dispatch table");
  has_inline_additions_ = own_additions == &tables_of(handle_).Falx;
} catch (const std::exception& cause) {
  throw failure{name, cause.what(),
                concat("reinstall ", path, " and the libraries that it needs, or remove it"),
                UR_FALX_FAILURE_KIND_BROKEN};
}

adapter::~adapter() { call_slot(tables_of(handle_).Adapter.pfnRelease, handle_); }

} // namespace falx::ur
