#pragma once

#include <sycl/detail/export.hpp>

#include <iosfwd>
#include <string>
#include <string_view>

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

namespace detail {
FALX_API const char* backend_name(backend which) noexcept;
} // namespace detail

#ifdef __FALX_DPCPP_BUILD__
/// Writes DPC++'s name for the back end, which programs compare with.
template <class = void>
FALX_USES_STD std::ostream& operator<<(std::ostream& stream, backend which) {
  return stream << std::string_view(which == backend::opencl ? "" : "ext_oneapi_")
                << std::string_view(detail::backend_name(which));
}
#else
/// Writes the name by which settings and falx-ls know the back end.
FALX_RELEASED std::ostream& operator<<(std::ostream& stream, backend which) {
  // Unlike a plain pointer, this needs no <ostream>.
  return stream << std::string_view(detail::backend_name(which));
}
#endif

} // namespace sycl
