#include "ur/dispatch_tables.hpp"

#include <ur_lists.hpp>

namespace falx::ur {
namespace {

template <typename... Params> void fill_if_empty(ur_result_t (*&slot)(Params...)) {
  if (slot == nullptr) {
    slot = [](Params...) { return UR_RESULT_ERROR_UNSUPPORTED_FEATURE; };
  }
}

} // namespace

void fill_empty_slots(dispatch_tables& tables) {
#define FALX_FILL(function, table, slot) fill_if_empty(tables.table.slot);
  FALX_UR_SLOTS(FALX_FILL)
  FALX_UR_ADDED_SLOTS(FALX_FILL)
#undef FALX_FILL
}

} // namespace falx::ur
