#include "support/config_file.hpp"

#include "support/error.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace falx::settings {
namespace {

/// A comment starts at a `#` that opens the line or follows a space.
std::string_view without_comment(std::string_view line) {
  for (std::size_t at = line.find('#'); at != line.npos; at = line.find('#', at + 1))
    if (at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t') return line.substr(0, at);
  return line;
}

std::string_view value_of(std::string_view written) {
  const std::string_view value = trim(written);
  if (value.starts_with('"') || value.starts_with('\'')) {
    const std::size_t close = value.find(value.front(), 1);
    if (close != value.npos && trim(without_comment(value.substr(close + 1))).empty())
      return trim(value.substr(1, close - 1));
  }
  return trim(without_comment(written));
}

} // namespace

config_values parse_config(std::string_view text, std::string_view path) {
  if (text.find('\0') != text.npos) throw setting_error(config_file_setting, path, "UTF-8 text");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  config_values values;
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    std::string_view line = trim(text.substr(0, end));
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    if (line.empty() || line.starts_with('#')) continue;
    if (to_lower(line).starts_with("export ")) line.remove_prefix(7);
    const std::size_t equals = line.find('=');
    const std::string name = to_lower(trim(line.substr(0, equals)));
    if (equals == line.npos || !is_identifier(name))
      throw setting_error(concat(config_file_setting, ", ", path, ":", number), line, "NAME=value");
    values[name] = value_of(line.substr(equals + 1));
  }
  return values;
}

config_values read_config_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  std::string text(config_file_limit + 1, '\0');
  if (file) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (!file || std::ferror(file.get()))
    throw setting_error(config_file_setting, path,
                        concat("a readable file (", std::generic_category().message(errno), ")"));
  if (text.size() > config_file_limit)
    throw setting_error(config_file_setting, path,
                        concat("a file of at most ", config_file_limit >> 10, " KiB"));
  return parse_config(text, path);
}

config_values configured_values() {
  const auto path = text(config_file_setting);
  return path ? read_config_file(*path) : config_values{};
}

} // namespace falx::settings
