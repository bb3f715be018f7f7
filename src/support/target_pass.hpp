// A source that tells targets apart is compiled once for each, with the macros that DPC++ gives.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace falx {

/// Images store these values. The portable pass serves every device with no pass of its own.
enum class family : std::uint8_t { portable, nvidia, amd };

inline constexpr std::array families{family::portable, family::nvidia, family::amd};

/// In a set of families.
constexpr std::uint8_t bit_of(family which) { return 1U << static_cast<unsigned>(which); }

struct family_names {
  const char* devices;
  const char* macro;
  /// What -fsycl-targets= calls it.
  const char* target;
};

const family_names& names_of(family);

/// The macros by which a source can tell this family from others. The first is family_names::macro.
std::vector<std::string_view> macros_that_tell(family);

/// A pass, or a device that is to get one.
struct target_pass {
  falx::family family = family::portable;
  /// As in "sm_90" or "gfx90a". It is empty for the portable pass, and for any AMD card.
  std::string architecture;

  /// From its text(). Nothing but "sm_" and a number, or what begins "gfx", names a family.
  static target_pass named(std::string_view text);
  std::string text() const;

  /// Each as NAME=VALUE, without __SYCL_DEVICE_ONLY__.
  std::vector<std::string> macros() const;
  /// A test for the preprocessor that holds with those macros.
  std::string condition() const;

  /// 0 if its code is not for the device. Of several passes, the device gets the greatest.
  unsigned fitness_for(falx::family device, std::string_view device_architecture) const;

  bool operator==(const target_pass&) const = default;
};

} // namespace falx
