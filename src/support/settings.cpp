#include "support/settings.hpp"

#include "support/config_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/setting_names.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <vector>

namespace falx::settings {
namespace {

constexpr std::array<std::string_view, 4> words_for_on{"1", "on", "true", "yes"};
constexpr std::array<std::string_view, 4> words_for_off{"0", "off", "false", "no"};

std::string as_written(const char* name) {
  if (const char* const value = std::getenv(name); value && !trim(value).empty())
    return std::string(trim(value));
  if (std::string_view(name) == config_file_setting) return {};
  return configured_values()[to_lower(name)];
}

bool names_a_path(std::string_view name) {
  const auto* const found = std::ranges::find(known_settings, name, &known_setting::name);
  return found != std::end(known_settings) && found->is_path;
}

std::optional<std::string_view> choice_among(const char* name,
                                             std::span<const std::string_view> choices) {
  const auto value = text(name);
  if (!value) return std::nullopt;
  const std::string_view word =
      trim(std::string_view(*value).substr(0, value->find_last_not_of(",; \t") + 1));
  const auto found = std::ranges::find(choices, to_lower(word));
  if (found == choices.end()) throw setting_error(name, *value, "one of " + join(choices, ", "));
  return *found;
}

} // namespace

std::optional<std::string> text(const char* name) {
  std::string value = as_written(name);
  if (value.empty()) return std::nullopt;
  if (!names_a_path(name)) return value;
  try {
    return expand_home(value);
  } catch (const error&) {
    throw setting_error(name, value, "a full path, since HOME is not set");
  }
}

std::optional<bool> flag(const char* name) {
  const auto word = flag_or_choice(name, {});
  return word ? std::optional(word == "on") : std::nullopt;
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
  return choice_among(name, choices);
}

std::optional<std::string_view> flag_or_choice(const char* name,
                                               std::initializer_list<std::string_view> choices) {
  std::vector<std::string_view> words(words_for_on.begin(), words_for_on.end());
  words.insert(words.end(), choices);
  words.insert(words.end(), words_for_off.begin(), words_for_off.end());
  const auto word = choice_among(name, words);
  if (std::ranges::count(words_for_on, word) != 0) return "on";
  if (std::ranges::count(words_for_off, word) != 0) return "off";
  return word;
}

} // namespace falx::settings
