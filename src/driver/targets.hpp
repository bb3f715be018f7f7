#pragma once

#include "driver/command_line.hpp"
#include "support/target_pass.hpp"

namespace falx::driver {

/// The device passes that DPC++'s flags ask for, the portable one first. There are none without
/// -fsycl or -fsycl-targets=. It warns of a target that it does not know.
std::vector<target_pass> passes_named_by(const words& arguments);

} // namespace falx::driver
