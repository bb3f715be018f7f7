// The names by which settings refer to back ends and types of device.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace falx::selection {

/// In the order of sycl::backend.
enum class backend { native_cpu, cuda, opencl, level_zero, hip };

enum class device_type { cpu, gpu, accelerator, other };

std::string_view name_of(backend);
std::string_view name_of(device_type);

/// Such a back end reaches other back ends' devices too, and its drivers are slow to start. So it
/// is loaded last, and loses ties.
constexpr bool is_fallback(backend which) { return which == backend::opencl; }

/// The types of device that the back end can have.
std::span<const device_type> types_of(backend);

/// A back end as a setting names it.
struct backend_name {
  selection::backend backend;
  bool level_zero_v2 = false; ///< The name asks for the newer of Level Zero's adapters.
};

/// Takes any letter case, and the PI_ and ext_oneapi_ spellings too.
std::optional<backend_name> parse_backend(std::string_view word);
/// Takes any letter case.
std::optional<device_type> parse_device_type(std::string_view word);

inline constexpr std::string_view backend_choices =
    "native_cpu, cuda, opencl, level_zero, level_zero_v2 or hip";

} // namespace falx::selection
