#pragma once

// A shared library becomes an adapter by linking falx_ur_adapter, which exports its dispatch
// tables, and by defining fill_tables.

#include <ur_ddi.h>
#include <ur_falx.h>

namespace falx::ur {

/// Defined by each adapter, and called once. Every slot arrives answering
/// UR_RESULT_ERROR_UNSUPPORTED_FEATURE. It must not start the driver or make a handle.
void fill_tables(ur_dditable_t& table, ur_falx_dditable_t& falx);

/// This adapter's table.
const ur_dditable_t* dispatch_table();

/// The first word of every handle, through which the loader dispatches. A class with virtual
/// functions begins with another word, so it must hand out the address of this base instead.
struct handle {
  const ur_dditable_t* table = dispatch_table();
};

} // namespace falx::ur
