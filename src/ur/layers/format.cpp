#include "ur/layers/format.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>

namespace falx::ur {
namespace {

constexpr std::size_t most_elements = 8;
constexpr std::size_t most_characters = 200;

std::string format_hex(std::uint64_t value) {
  std::array<char, 16> digits{};
  return "0x" +
         std::string(digits.begin(), std::to_chars(digits.begin(), digits.end(), value, 16).ptr);
}

std::string format_c_string(const void* text, std::size_t limit = most_characters + 1) {
  const auto* characters = static_cast<const char*>(text);
  return text ? format_string({characters, strnlen(characters, limit)}) : "NULL";
}

std::string format_flags(const type_info& type, std::uint64_t bits) {
  std::vector<std::string> names;
  for (const enumerator_info& flag : type.enumerators) {
    if ((bits & flag.value) != 0) names.emplace_back(flag.name);
    bits &= ~std::uint64_t{flag.value};
  }
  if (bits != 0) names.push_back(format_hex(bits));
  return names.empty() ? "0" : join(names, "|");
}

bool is_text(const type_info* type) { return type && type->kind == type_kind::character; }

std::string format_elements(const elements& values, bool is_array);

/// A member's pointer is not followed, unless to a string: other members may say that it is unused.
std::string format_record(const type_info& type, const void* address) {
  std::vector<std::string> members;
  for (const variable_info& member : type.members) {
    const auto* place = static_cast<const std::byte*>(address) + member.offset;
    std::string value;
    if (member.stars == 0) {
      value = format_elements({member.type, place, member.extent}, member.extent > 1);
    } else {
      const auto* pointer = reinterpret_cast<const void*>(read_word(place, sizeof(void*)));
      value = is_text(member.type) ? format_c_string(pointer) : format_address(pointer);
    }
    members.push_back(concat(member.name, '=', value));
  }
  return concat('{', join(members, ", "), '}');
}

std::string format_value(const type_info& type, const void* address) {
  if (type.kind == type_kind::record) return format_record(type, address);
  if (type.kind == type_kind::opaque) return "{...}";
  const std::uint64_t word = read_word(address, type.size);
  switch (type.kind) {
  case type_kind::boolean: return word != 0 ? "true" : "false";
  case type_kind::signed_integer: return concat(static_cast<std::int32_t>(word));
  case type_kind::real: return concat(std::bit_cast<float>(static_cast<std::uint32_t>(word)));
  case type_kind::address:
  case type_kind::handle: return format_address(reinterpret_cast<const void*>(word));
  case type_kind::flags: return format_flags(type, word);
  default: {
    const enumerator_info* named = type.find(word);
    return named ? named->name : concat(word);
  }
  }
}

std::string format_elements(const elements& values, bool is_array) {
  if (is_text(values.type)) return format_c_string(values.data, values.count);
  if (!is_array) return format_value(*values.type, values.data);
  std::vector<std::string> parts;
  const std::size_t shown = std::min(values.count, most_elements);
  parts.reserve(shown + 1);
  for (std::size_t index = 0; index < shown; ++index)
    parts.push_back(format_value(*values.type, values[index]));
  if (values.count > most_elements) parts.emplace_back("...");
  return concat('[', join(parts, ", "), ']');
}

} // namespace

std::string format_address(const void* address) {
  return address ? format_hex(reinterpret_cast<std::uintptr_t>(address)) : "NULL";
}

std::string format_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char character : text.substr(0, most_characters)) {
    const auto code = static_cast<unsigned char>(character);
    if (character == '"' || character == '\\')
      quoted += {'\\', character};
    else if (code < ' ' || code == 0x7f)
      quoted += concat(code < 16 ? "\\x0" : "\\x", format_hex(code).substr(2));
    else
      quoted += character;
  }
  return quoted + (text.size() > most_characters ? "\"..." : "\"");
}

std::string format_argument(const call& current, const variable_info& param) {
  if (is_text(param.type) && current.pointer(param)) {
    const void* pointer = current.pointer(param);
    return format_c_string(param.stars == 1 ? pointer : *static_cast<const void* const*>(pointer));
  }
  const elements values = current.elements_of(param);
  if (!values.type) return format_address(current.pointer(param));
  const bool is_answer = param.query != variable_info::none;
  return format_elements(values,
                         is_answer ? values.count != 1 : param.count != variable_info::none);
}

} // namespace falx::ur
