// The facts and hints of one launch, in a form that is quick to find and to compare.
#pragma once

#include "abi/facts.hpp"
#include "abi/hints.hpp"
#include "image/image.hpp"
#include "runtime/platform/context_impl.hpp"

namespace falx::runtime {

struct signature {
  struct pointer {
    std::uint8_t region : 7;
    std::uint8_t aligned : 1;
  };

  abi::shape_facts shape;
  abi::hints hints;
  /// In the order of pointer_offsets.
  std::array<pointer, abi::max_pointer_facts> pointers{};

  bool operator==(const signature& other) const {
    static_assert(std::has_unique_object_representations_v<signature>);
    return __builtin_memcmp(this, &other, sizeof other) == 0;
  }
};

/// That of code that serves any launch with the same `folded_grid` and `local_alignment`.
abi::shape_facts general_shape(const image::contents& image, const abi::shape_facts& launch);

/// Where those of a closure's pointers lie that can have facts.
std::vector<std::uint32_t> pointer_offsets(const image::contents& image);

/// Notes which of the closure's pointers are aligned, and which lie in different allocations.
void observe_pointers(signature& result, context_impl& context, const std::byte* closure,
                      std::span<const std::uint32_t> offsets);

abi::facts facts_of(const signature& source, std::span<const std::uint32_t> offsets);

/// The value of a field of at most 8 bytes.
std::uint64_t read_field(const std::byte* closure, std::uint32_t offset, std::uint32_t size);

inline bool holds(const abi::constant_fact& fact, const std::byte* closure) {
  return read_field(closure, fact.offset, fact.size) == fact.value;
}

} // namespace falx::runtime
