// The layers' names, and which of them are on.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <string_view>

namespace falx::ur {

using layer_set = unsigned;

namespace layer {
inline constexpr layer_set validation = 1U << 0;
inline constexpr layer_set bounds = 1U << 1;
inline constexpr layer_set leaks = 1U << 2;
inline constexpr layer_set lifetimes = 1U << 3;
inline constexpr layer_set tracing = 1U << 4;
} // namespace layer

/// Set by the first urLoaderInit and emptied by the last urLoaderTearDown.
inline std::atomic<layer_set> active_layers{0};

inline bool is_active(layer_set layers) { return (active_layers.load() & layers) != 0; }

/// What a name such as UR_LAYER_TRACING turns on. Letter case and the prefix make no difference.
std::optional<layer_set> find_layers(std::string_view name);

std::string layer_names(std::string_view separator);

/// UR_ENABLE_LAYERS. Throws setting_error.
layer_set layers_from_settings();

} // namespace falx::ur
