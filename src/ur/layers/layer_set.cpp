#include "ur/layers/layer_set.hpp"

#include "support/error.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <array>

namespace falx::ur {
namespace {

struct named_layers {
  std::string_view name;
  layer_set layers;
};

constexpr std::array known_layers{
    named_layers{"UR_LAYER_PARAMETER_VALIDATION", layer::validation},
    named_layers{"UR_LAYER_BOUNDS_CHECKING", layer::validation | layer::bounds},
    named_layers{"UR_LAYER_LEAK_CHECKING", layer::leaks},
    named_layers{"UR_LAYER_LIFETIME_VALIDATION", layer::leaks | layer::lifetimes},
    named_layers{"UR_LAYER_FULL_VALIDATION",
                 layer::validation | layer::bounds | layer::leaks | layer::lifetimes},
    named_layers{"UR_LAYER_TRACING", layer::tracing},
};

} // namespace

std::optional<layer_set> find_layers(std::string_view name) {
  const std::string wanted = to_lower(trim(name));
  for (const named_layers& known : known_layers) {
    const std::string full = to_lower(known.name);
    if (full == wanted || full == "ur_layer_" + wanted) return known.layers;
  }
  return std::nullopt;
}

std::string layer_names(std::string_view separator) {
  std::array<std::string_view, known_layers.size()> names;
  std::ranges::transform(known_layers, names.begin(), &named_layers::name);
  return join(names, separator);
}

layer_set layers_from_settings() {
  constexpr const char* setting = "UR_ENABLE_LAYERS";
  std::string list = settings::text(setting).value_or("");
  // UR_LOADER_CONFIG_INFO_AVAILABLE_LAYERS separates the same names with semicolons.
  std::ranges::replace(list, ';', ',');
  layer_set layers = 0;
  for (const std::string_view name : split(list, ',')) {
    const std::optional<layer_set> found = find_layers(name);
    if (!found) throw setting_error(setting, name, "a list of " + layer_names(", "));
    layers |= *found;
  }
  return layers;
}

} // namespace falx::ur
