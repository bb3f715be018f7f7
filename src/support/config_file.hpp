// The file of NAME=value lines that SYCL_CONFIG_FILE_NAME names.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace falx::settings {

inline constexpr const char* config_file_setting = "SYCL_CONFIG_FILE_NAME";
inline constexpr std::size_t config_file_limit = 64 << 10;

/// Values by their lower-case names.
using config_values = std::map<std::string, std::string>;

/// Blank lines, `#` comments, a leading `export` and quotes around a value are allowed, so a file
/// that a shell can source works too. Of two lines for one name, the later wins.
config_values parse_config(std::string_view text, std::string_view path);

config_values read_config_file(const std::string& path);

/// Empty if no file is named.
config_values configured_values();

} // namespace falx::settings
