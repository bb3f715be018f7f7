// What a compiled kernel assumes of its launches. The runtime checks each fact at every launch, and
// all of them are part of the kernel's key in the cache.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace falx::abi {

/// Facts about the index space. Axis 0 varies fastest.
struct shape_facts {
  /// Zero where the code serves any size.
  std::array<std::uint32_t, 3> local_size{};
  /// Every global size is at most narrow_limit.
  bool narrow = false;
  /// The launch block's grid is not its group_count. Never so where the adapter splits ranges.
  bool folded_grid = false;
  /// What a local accessor's elements need, if that is more than max_alignment; else 0. The kernel
  /// then aligns the start of the accessors itself, and the launch block's local_bytes has the
  /// room.
  std::uint16_t local_alignment = 0;
  /// What the local accessors take, rounded up to max_alignment. It is known only where kernels are
  /// coarsened.
  std::uint32_t local_bytes = 0;
  /// small_group_limit if no work-group of a grid is larger, and else 0. It lets code that serves
  /// many sizes take all the registers that a thread can have.
  std::uint32_t group_limit = 0;

  bool operator==(const shape_facts&) const = default;
};

inline constexpr std::uint32_t small_group_limit = 256;
inline constexpr std::uint64_t narrow_limit = 0x7fff'ffff;

/// The `size` bytes, at most 8, at `offset` in the closure hold `value`.
struct constant_fact {
  std::uint32_t offset;
  std::uint32_t size;
  std::uint64_t value;

  bool operator==(const constant_fact&) const = default;
};

/// Only so many of a closure's pointers have facts.
inline constexpr std::uint32_t max_pointer_facts = 32;

/// What is known of the pointer at `offset` in the closure.
struct pointer_fact {
  std::uint32_t offset;
  std::uint16_t alignment;
  /// Pointers of different regions lie in different allocations. Region 0 may be anywhere.
  std::uint16_t region;
  /// The allocation is the device's own memory, and so neither the host's nor managed.
  bool is_on_device = false;

  bool operator==(const pointer_fact&) const = default;
};

struct facts {
  shape_facts shape;
  std::vector<constant_fact> constants;
  std::vector<pointer_fact> pointers;
  /// Of a range or nd_range kernel. Zeros where the code serves any.
  std::array<std::uint64_t, 3> global_size{};

  bool operator==(const facts&) const = default;
};

/// What the launcher must know of a compiled kernel. The cache stores it beside the code. Add
/// members only at the end, where zero means what older code needs.
struct kernel_traits {
  /// The size of the groups to launch, or zeros if the code serves any.
  std::array<std::uint32_t, 3> local_size{};
  std::uint32_t sub_group_size = 0;
  std::uint32_t static_local_bytes = 0;
  /// How many work-items one thread of the grid runs.
  std::uint32_t items_per_thread = 1;
  /// How many of an nd_range kernel's work-groups, along axis 0, one group of the grid runs.
  std::uint32_t groups_per_block = 1;
  /// The code prints, asserts or traps, so it needs a report buffer.
  std::uint32_t reports = 0;
  /// The launch block's `flags`.
  std::uint32_t launch_flags = 0;
  /// A bit for each of the image's first 64 fields: the code would gain from knowing its value.
  std::uint64_t steering_fields = 0;
  /// Code for other facts may give other bits: the source lets the compiler change roundings, or
  /// the lanes decide which maths library is called.
  std::uint32_t relaxed_arithmetic = 0;
  /// An nd_range kernel is launched as a range kernel is.
  std::uint16_t ungrouped = 0;
  /// That along which a range kernel's thread runs several work-items.
  std::uint16_t coarsened_axis = 0;
};

} // namespace falx::abi
