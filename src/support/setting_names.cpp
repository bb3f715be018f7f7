#include "support/setting_names.hpp"

#include "support/config_file.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <unistd.h>

namespace falx::settings {
namespace {

/// How many letters must be added, dropped or replaced.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 0; at < to.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at] ? 0 : 1);
      diagonal = std::exchange(row[at + 1], std::min({replaced, row[at] + 1, row[at + 1] + 1}));
    }
  }
  return row.back();
}

/// A name that only lacks a word, as FALX_THREADS does, is nearer than its letters suggest.
std::string_view nearest_setting(const std::string& name) {
  const std::string_view topic = std::string_view(name).substr(name.find('_'));
  return std::ranges::min(known_settings, {},
                          [&](const known_setting& known) {
                            const std::size_t distance = edit_distance(name, known.name);
                            const bool holds_it = known.name.find(topic) != std::string_view::npos;
                            return std::pair(distance > 2 && !holds_it, distance);
                          })
      .name;
}

} // namespace

void warn_of_unknown_names() {
  std::set<std::string> names;
  for (char* const* entry = environ; entry && *entry; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (!trim(text.substr(equals + 1)).empty()) names.emplace(text.substr(0, equals));
  }
  for (const auto& [name, value] : configured_values())
    if (!value.empty()) names.insert(to_upper(name));

  for (const std::string& name : names) {
    const std::string upper = to_upper(name);
    if (!upper.starts_with("FALX_") || upper.starts_with("FALX_TEST_")) continue;
    if (const std::string_view nearest = nearest_setting(upper); nearest != name)
      log::warn(name, " is not a setting, and is ignored; did you mean ", nearest, "?");
  }
}

} // namespace falx::settings
