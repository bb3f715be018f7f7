// The settings that change code. Whoever makes a request reads them into it; no pass reads one.
#pragma once

#include "jit/request.hpp"
#include "support/error.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <bit>

namespace falx::jit {

/// From "auto", "off", "4" or "items:4". `source` names the setting or option, for the error.
inline demand parse_coarsening(std::string_view source, std::string_view text) {
  const std::string value = to_lower(text);
  if (value == "auto") return {};
  if (value == "0" || value == "off") return {.factor = 1};
  const auto parts = split(value, ':');
  const auto factor = parts.empty() ? std::nullopt : parse_unsigned(parts.back());
  const auto* name = coarsening_names.begin();
  if (parts.size() == 2) name = std::find(name + 1, coarsening_names.end(), parts[0]);
  if (!factor || !std::has_single_bit(*factor) || *factor > greatest_coarsening_factor ||
      parts.size() > 2 || name == coarsening_names.end())
    throw setting_error(
        source, value,
        "auto, off, or 2, 4 or 8, alone or after adjacent:, strided:, groups: or items:");
  return {coarsening(name - coarsening_names.begin()), static_cast<std::uint8_t>(*factor)};
}

/// FALX_COARSEN, and for a CPU FALX_CPU_LANES. Throws setting_error.
inline demand demand_from_settings(instruction_set target) {
  demand asked = parse_coarsening("FALX_COARSEN", settings::text("FALX_COARSEN").value_or("auto"));
  if (target != instruction_set::x86_64) return asked;
  if (const auto lanes = settings::choice("FALX_CPU_LANES", {"1", "4", "8", "16", "32", "64"}))
    asked.lanes = *parse_unsigned(*lanes);
  return asked;
}

} // namespace falx::jit
