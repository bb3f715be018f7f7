// The host's side of abi/reports.hpp. launch.hpp declares drain_reports.
#pragma once

#include "abi/reports.hpp"
#include "runtime/platform/context_impl.hpp"

namespace falx::runtime {

/// Made at the first call. It lasts as long as the context.
abi::report_buffer* report_buffer_of(context_impl& context, device_impl& device);

} // namespace falx::runtime
