#pragma once

#include "runtime/bundles/native_code.hpp"
#include "runtime/queues/command_group.hpp"

namespace falx::runtime {

/// Makes a launch of the kernel the group's command. Sizes are in SYCL's order, and either may be
/// null. Arguments that the group does not set keep the values that they had.
void launch_native(command_group& group, native_kernel& kernel, int dimensions,
                   const std::size_t* global_size, const std::size_t* local_size);

} // namespace falx::runtime
