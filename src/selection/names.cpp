#include "selection/names.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace falx::selection {
namespace {

constexpr std::array<std::string_view, 5> backend_names{"native_cpu", "cuda", "opencl",
                                                        "level_zero", "hip"};
constexpr std::array<std::string_view, 4> type_names{"cpu", "gpu", "acc", "other"};

} // namespace

std::string_view name_of(backend which) { return backend_names[static_cast<std::size_t>(which)]; }
std::string_view name_of(device_type type) { return type_names[static_cast<std::size_t>(type)]; }

std::span<const device_type> types_of(backend which) {
  static constexpr std::array types{device_type::cpu, device_type::gpu, device_type::accelerator,
                                    device_type::other};
  if (which == backend::native_cpu) return std::span(types).first(1);
  if (which == backend::cuda || which == backend::hip) return std::span(types).subspan(1, 1);
  return types;
}

std::optional<backend_name> parse_backend(std::string_view word) {
  std::string name = to_lower(trim(word));
  for (const std::string_view prefix : {"pi_", "ext_oneapi_"})
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  if (name == "level_zero_v2") return backend_name{backend::level_zero, true};
  const auto* const found = std::ranges::find(backend_names, name);
  if (found == backend_names.end()) return std::nullopt;
  return backend_name{static_cast<backend>(found - backend_names.begin())};
}

std::optional<device_type> parse_device_type(std::string_view word) {
  const std::string name = to_lower(trim(word));
  if (name == "cpu") return device_type::cpu;
  if (name == "gpu") return device_type::gpu;
  if (name == "acc" || name == "accelerator" || name == "fpga") return device_type::accelerator;
  return std::nullopt;
}

} // namespace falx::selection
