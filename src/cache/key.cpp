#include "cache/key.hpp"

#include <xxhash.h>

#include <bit>

namespace falx::cache {

key hash(std::span<const std::byte> bytes) {
  return std::bit_cast<key>(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string to_hex(const key& value) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const std::uint8_t byte : value) text += {digits[byte >> 4], digits[byte & 15]};
  return text;
}

key_builder& key_builder::add_bytes(std::span<const std::byte> part) {
  const auto length = std::bit_cast<std::array<std::byte, sizeof(std::size_t)>>(part.size());
  input_.insert(input_.end(), length.begin(), length.end());
  input_.insert(input_.end(), part.begin(), part.end());
  return *this;
}

} // namespace falx::cache
