// The API as data, generated from the table, so that each layer is written once for all functions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace falx::ur {

struct type_info;

enum class type_kind : std::uint8_t {
  boolean,
  character,
  signed_integer,
  unsigned_integer,
  real,
  address,
  handle, ///< An adapter's object.
  enumeration,
  flags,
  record,
  opaque, ///< A union.
};

struct enumerator_info {
  const char* name;
  std::uint32_t value;
  const type_info* answer; ///< For a query: the type of its answer, or of that answer's elements.
};

/// A parameter or a member.
struct variable_info {
  static constexpr std::uint8_t none = 0xff;

  const char* name;
  const type_info* type; ///< Without its stars; null for void.
  std::uint8_t stars;

  std::uint16_t offset = 0; ///< Of a member.
  std::uint8_t extent = 1;  ///< Of a member that is an array.

  // Positions of other parameters.
  std::uint8_t count = none; ///< How many elements this one has; for an answer, how many bytes.
  std::uint8_t total = none; ///< Receives how many elements there were to give.
  std::uint8_t query = none; ///< What this one answers.

  bool is_output = false;
  bool is_owned = false; ///< The caller must release what it receives.
  bool is_retained = false;
  bool is_released = false;
  bool is_shared = false;  ///< A callback will receive it, maybe after the caller's last release.
  bool is_cleared = false; ///< It may be set even if the call fails.
};

struct type_info {
  const char* name;
  type_kind kind;
  std::uint16_t size;
  std::span<const enumerator_info> enumerators = {};
  std::span<const variable_info> members = {};

  /// Null if no enumerator has the value.
  const enumerator_info* find(std::uint64_t value) const;
};

struct function_info {
  const char* name;
  std::span<const variable_info> params;
};

namespace described {
extern const type_info ur_result_t_info;
}

/// Reads an unsigned value or an address of up to eight bytes.
std::uint64_t read_word(const void* address, std::size_t size);

/// Values of one type in a row.
struct elements {
  const type_info* type = nullptr;
  const std::byte* data = nullptr;
  std::size_t count = 0;

  const void* operator[](std::size_t index) const { return data + index * type->size; }
};

/// A call in progress.
struct call {
  const function_info& function;
  void* const* arguments; ///< The address of each argument.

  void* address_of(const variable_info& param) const {
    return arguments[&param - function.params.data()];
  }
  /// The value of an argument that is a pointer or a handle.
  void* pointer(const variable_info& param) const {
    return *static_cast<void* const*>(address_of(param));
  }
  /// The argument itself, or what it points to. Empty for what has no type that is known.
  /// Outputs have their elements only once the call has succeeded.
  elements elements_of(const variable_info& param) const;
};

} // namespace falx::ur
