#include "support/settings.hpp"

#include "support/config_file.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <cstdlib>

namespace falx::settings {
namespace {

std::string_view from_environment(const char* name) {
  const char* const value = std::getenv(name);
  return value ? trim(value) : std::string_view{};
}

} // namespace

std::optional<std::string> text(const char* name) {
  if (const std::string_view value = from_environment(name); !value.empty())
    return std::string(value);
  const std::string_view file = from_environment(config_file_setting);
  if (file.empty()) return std::nullopt;
  const config_values values = read_config_file(std::string(file));
  const auto found = values.find(to_lower(name));
  if (found == values.end() || found->second.empty()) return std::nullopt;
  return found->second;
}

std::optional<bool> flag(const char* name) {
  const auto word = choice(name, {"1", "on", "true", "yes", "0", "off", "false", "no"});
  if (!word) return std::nullopt;
  return word == "1" || word == "on" || word == "true" || word == "yes";
}

std::optional<std::uint64_t> number(const char* name, std::uint64_t least, std::uint64_t most) {
  const auto value = text(name);
  if (!value) return std::nullopt;
  const auto parsed = parse_unsigned(*value);
  if (!parsed || *parsed < least || *parsed > most)
    throw setting_error(name, *value, concat("a whole number from ", least, " to ", most));
  return parsed;
}

std::optional<std::string_view> choice(const char* name,
                                       std::initializer_list<std::string_view> choices) {
  const auto value = text(name);
  if (!value) return std::nullopt;
  const std::string_view word =
      trim(std::string_view(*value).substr(0, value->find_last_not_of(",; \t") + 1));
  const auto* const found = std::ranges::find(choices, to_lower(word));
  if (found == choices.end()) throw setting_error(name, *value, "one of " + join(choices, ", "));
  return *found;
}

} // namespace falx::settings
