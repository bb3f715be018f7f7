#pragma once

#include "runtime/platform/context_impl.hpp"

#include <sycl/detail/global_variable.hpp>

namespace falx::runtime {

/// Where the device's copy of a device_global lies, whose `bytes` begin with `slot`. The first call
/// copies the host's object. The copy, and the result, last as long as the context.
std::byte* device_copy_of(context_impl& context, device_impl& device,
                          const sycl::detail::device_global_slot& slot, std::size_t bytes);

} // namespace falx::runtime
