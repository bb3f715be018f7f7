// Building messages and taking apart what users type.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace falx {

/// Joins strings, characters and numbers.
template <class... Parts> std::string concat(const Parts&... parts) {
  std::string text;
  const auto append = [&]<class Part>(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>)
      text += std::to_string(part);
    else
      text += part;
  };
  (append(parts), ...);
  return text;
}

/// The parts, with `separator` between each two.
template <class Range> std::string join(const Range& parts, std::string_view separator) {
  std::string text;
  std::string_view gap;
  for (const auto& part : parts) {
    text.append(gap).append(part);
    gap = separator;
  }
  return text;
}

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);

/// Whether it is one or more ASCII letters, digits and underscores.
bool is_identifier(std::string_view text);

/// The trimmed parts between separators. Empty ones are dropped.
std::vector<std::string_view> split(std::string_view text, char separator);

/// A decimal number, with nothing around it but spaces.
std::optional<std::uint64_t> parse_unsigned(std::string_view text);

} // namespace falx
