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
    throw setting_error(source, value,
                        "auto, off, or 2, 4 or 8, alone or after adjacent:, strided:, rows:, "
                        "groups:, items: or packed:");
  return {coarsening(name - coarsening_names.begin()), static_cast<std::uint8_t>(*factor)};
}

/// The reverse of `describe`. `source` names the setting, for the error.
inline plan parse_plan(std::string_view source, std::string_view text) {
  plan parsed;
  const std::string value = to_lower(text);
  for (const std::string_view word : split(value, ' ')) {
    const auto refuse = [&] {
      std::vector<std::string> names;
      names.reserve(plan_switches.size());
      for (const auto& [name, part] : plan_switches) names.emplace_back(name);
      throw setting_error(source, word,
                          concat("plain, or some of coarsen=SCHEME:N, unroll=N, registers=N, "
                                 "block=X,Y,Z, group-band=N, lanes=N, ",
                                 join(names, ", ")));
    };
    const auto number = [&](std::string_view digits, std::uint64_t most) {
      const std::uint64_t found = parse_unsigned(digits).value_or(0);
      if (found == 0 || found > most) refuse();
      return static_cast<std::uint16_t>(found);
    };
    const std::string_view name = word.substr(0, word.find('='));
    const std::string_view given = word.substr(std::min(name.size() + 1, word.size()));
    if (name == "coarsen") {
      const demand asked = parse_coarsening(source, given);
      if (asked.scheme == coarsening::none) refuse();
      parsed.scheme = asked.scheme;
      parsed.factor = asked.factor;
    } else if (name == "block") {
      const auto sizes = split(given, ',');
      if (sizes.empty() || sizes.size() > 3) refuse();
      for (std::size_t axis = 0; axis < 3; ++axis)
        parsed.block[axis] = axis < sizes.size() ? number(sizes[axis], 1024) : 1;
    } else if (name == "lanes") {
      parsed.lanes = number(given, 64);
      if (!std::has_single_bit(parsed.lanes)) refuse();
    } else if (name == "unroll") {
      parsed.unrolling = number(given, 64);
    } else if (name == "registers") {
      parsed.register_limit = number(given, 255);
    } else if (name == "group-band") {
      parsed.group_band = number(given, 1024);
    } else if (const auto* named = std::ranges::find(plan_switches, word,
                                                     &decltype(plan_switches)::value_type::first);
               named != plan_switches.end()) {
      parsed.*named->second = true;
    } else if (word != "plain") {
      refuse();
    }
  }
  return parsed;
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
