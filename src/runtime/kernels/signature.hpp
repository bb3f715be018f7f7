// The facts and hints of one launch, in a form that is quick to find and to compare.
#pragma once

#include "abi/facts.hpp"
#include "abi/hints.hpp"
#include "image/image.hpp"
#include "runtime/platform/context_impl.hpp"

#include <bit>

namespace falx::runtime {

/// It calls no memcmp, in which a program's ThreadSanitizer would see a race with a table's writer.
template <std::size_t Count>
bool are_equal(const std::array<std::uint64_t, Count>& left,
               const std::array<std::uint64_t, Count>& right) {
  std::uint64_t difference = 0;
  for (std::size_t index = 0; index < Count; ++index) difference |= left[index] ^ right[index];
  return difference == 0;
}

struct signature {
  struct pointer {
    std::uint8_t region : 6;
    std::uint8_t on_device : 1;
    std::uint8_t aligned : 1;
  };

  abi::shape_facts shape;
  abi::hints hints;
  /// In the order of pointer_offsets.
  std::array<pointer, abi::max_pointer_facts> pointers{};

  bool operator==(const signature& other) const {
    static_assert(std::has_unique_object_representations_v<signature>);
    using words = std::array<std::uint64_t, sizeof other / sizeof(std::uint64_t)>;
    return are_equal(std::bit_cast<words>(*this), std::bit_cast<words>(other));
  }
};

/// Axis 0 first.
using range_size = std::array<std::uint64_t, 3>;

/// As a condition: any size, and it is likely to be near that of the launches before.
inline constexpr range_size drifting_size{0, 1, 0};

/// All that a variant assumes of its launches.
struct conditions {
  runtime::signature signature;
  std::vector<abi::constant_fact> fixed_fields{};
  /// Zeros stand for any, and so does drifting_size.
  range_size global_size{};

  bool operator==(const conditions&) const = default;
  /// Whether a launch has the fields and the size. Without a closure, none may be fixed.
  bool allow(const std::byte* closure, const range_size& size) const;
};

/// Whether code for `assumed` is right for a launch that shows `seen`, though perhaps slow.
bool implies(const signature& seen, const signature& assumed);

/// That of code that serves any launch with the same `folded_grid`, `local_alignment` and
/// `group_limit`.
abi::shape_facts general_shape(const image::contents& image, const abi::shape_facts& launch);

/// Where those of a closure's pointers lie that can have facts.
std::vector<std::uint32_t> pointer_offsets(const image::contents& image);

/// Notes which of the closure's pointers are aligned, and which lie in different allocations.
/// Given a device, it also notes which lie in that device's memory.
void observe_pointers(signature& result, context_impl& context, const device_impl* device,
                      const std::byte* closure, std::span<const std::uint32_t> offsets);

/// The start of the one allocation that a captured pointer can be meant for, or 0.
std::uintptr_t home_of_pointer(context_impl& context, std::uintptr_t address);

abi::facts facts_of(const conditions& source, std::span<const std::uint32_t> offsets);

/// The value of a field of at most 8 bytes.
std::uint64_t read_field(const std::byte* closure, std::uint32_t offset, std::uint32_t size);

inline bool holds(const abi::constant_fact& fact, const std::byte* closure) {
  return read_field(closure, fact.offset, fact.size) == fact.value;
}

} // namespace falx::runtime
