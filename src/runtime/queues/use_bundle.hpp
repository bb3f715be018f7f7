#pragma once

#include "runtime/queues/command_group.hpp"

namespace falx::runtime {

/// Throws errc::kernel_not_supported unless the group's bundle has the kernel, for its device.
void check_bundle_has(const command_group& group, image::descriptor& kernel);

} // namespace falx::runtime
