#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace falx::cache {

using key = std::array<std::uint8_t, 16>;

key hash(std::span<const std::byte> bytes);
std::string to_hex(const key&);

/// Gathers everything that decides an entry's contents. Each part goes in with its length, so two
/// different sequences of parts never give the same input to the hash.
class key_builder {
public:
  key_builder& add_bytes(std::span<const std::byte> part);
  key_builder& add_text(std::string_view part) { return add_bytes(std::as_bytes(std::span(part))); }

  template <class... Parts> key_builder& add(const Parts&... parts) {
    static_assert((std::has_unique_object_representations_v<Parts> && ...), "padding would count");
    (add_bytes(std::as_bytes(std::span(&parts, 1))), ...);
    return *this;
  }

  key finish() const { return hash(input_); }

private:
  std::vector<std::byte> input_;
};

} // namespace falx::cache
