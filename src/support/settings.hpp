// Settings come from the environment, or else from the NAME=value file that SYCL_CONFIG_FILE_NAME
// names. Nothing here is cached: read a setting once, off the hot path. A malformed value or file
// throws setting_error.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace falx::settings {

/// The trimmed value; of a path, with the home folder expanded. An empty setting counts as not set.
std::optional<std::string> text(const char* name);

/// 1, on, true or yes; 0, off, false or no.
std::optional<bool> flag(const char* name);

/// A whole number from `least` to `most`.
std::optional<std::uint64_t> number(const char* name, std::uint64_t least, std::uint64_t most);

/// The entry of `choices`, which are in lower case, that the value spells in any letter case.
std::optional<std::string_view> choice(const char* name,
                                       std::initializer_list<std::string_view> choices);

/// "on" or "off" for any of a flag's words, or else as `choice`.
std::optional<std::string_view> flag_or_choice(const char* name,
                                               std::initializer_list<std::string_view> choices);

} // namespace falx::settings
