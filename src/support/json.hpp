// Text from users, such as a file's name, need not be UTF-8, while JSON and Graphviz must be. Here
// each byte that is not becomes U+FFFD.
#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

namespace falx {

using json = nlohmann::ordered_json;

/// On one line, unless `indent` is given.
inline std::string to_text(const json& value, int indent = -1) {
  return value.dump(indent, ' ', false, json::error_handler_t::replace);
}

inline std::string as_utf8(std::string_view text) {
  return json::parse(to_text(text)).get<std::string>();
}

} // namespace falx
