#pragma once

#include <sycl/detail/export.hpp>

#include <iosfwd>

namespace sycl {

/// Each back end under Falx's name and, where that differs, under the one that DPC++ gives it.
enum class backend : int {
  native_cpu,
  cuda,
  opencl,
  level_zero,
  hip,
  ext_oneapi_native_cpu = native_cpu,
  ext_oneapi_cuda = cuda,
  ext_oneapi_level_zero = level_zero,
  ext_oneapi_hip = hip
};

/// Writes the name by which settings and falx-ls know the back end.
FALX_API std::ostream& operator<<(std::ostream& stream, backend which);

} // namespace sycl
