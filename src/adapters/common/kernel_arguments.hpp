#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace falx::adapter {

/// Arguments laid out as the members of a struct, each aligned to the largest power of two that
/// divides its size, up to 8. A local argument is its 64-bit offset in the group's local memory.
struct packed_arguments {
  std::vector<std::byte> bytes;
  std::vector<std::uint32_t> offsets;
  std::size_t local_bytes = 0;
};

/// The arguments of a standard launch, which are set one at a time and in any order.
class kernel_arguments {
public:
  static constexpr std::size_t max_bytes = 4096;

  struct slot {
    std::vector<std::byte> value;
    std::size_t local_bytes = 0;
    bool is_pointer = false;
  };

  void set_value(std::uint32_t index, const void* value, std::size_t size);
  void set_pointer(std::uint32_t index, const void* address);
  void set_local(std::uint32_t index, std::size_t size);

  std::uint32_t count() const { return slots_.size(); }
  const std::vector<slot>& slots() const { return slots_; }
  /// Throws if an argument before the last was never set, unless `may_be_preset`.
  packed_arguments pack() const;

  /// The driver's kernel came from the caller, who may have set some of its arguments.
  bool may_be_preset = false;

private:
  slot& at(std::uint32_t index);

  std::vector<slot> slots_;
};

} // namespace falx::adapter
