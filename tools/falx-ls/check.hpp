#pragma once

#include <iosfwd>

namespace falx::ls {

/// Runs small kernels and library calls on each device, and says how each went. False if there is
/// no device, or a kernel fails. A missing library is only reported.
bool check_devices(std::ostream& out);

} // namespace falx::ls
