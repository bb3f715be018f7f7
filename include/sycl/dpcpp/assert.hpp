// sycl_ext_oneapi_assert ends the program when an assertion fails in a kernel. Falx does so for
// programs that were built under Intel's names. Others get an asynchronous exception.
#pragma once

#include <sycl/detail/export.hpp>

namespace sycl::detail {

/// For the whole process, from now on. Returns true.
FALX_API bool abort_on_failed_kernels() noexcept;

#if defined(SYCL_IMPLEMENTATION_INTEL) && defined(__FALX_DPCPP_BUILD__)
inline const bool failed_kernels_abort = abort_on_failed_kernels();
#endif

} // namespace sycl::detail
