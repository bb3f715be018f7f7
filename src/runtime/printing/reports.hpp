// The host's side of abi/reports.hpp.
#pragma once

#include "abi/reports.hpp"
#include "runtime/platform/context_impl.hpp"
#include <optional>

namespace falx::runtime {

/// Made at the first call. It lasts as long as the context.
abi::report_buffer* report_buffer_of(context_impl& context, device_impl& device);

/// Prints what the context's kernels have written with printf. Returns an errc::kernel exception,
/// for the asynchronous handler, if one has failed an assertion or trapped since the last call.
/// Any thread may call it, also while kernels run. With nothing to report it costs a few loads.
std::optional<sycl::exception> drain_reports(context_impl& context);

} // namespace falx::runtime
