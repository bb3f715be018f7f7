// What a CPU kernel that was compiled under FALX_CHECK calls in the runtime. A `place` is the
// source's "file:line", or empty. An `item` is a linear local id.
#pragma once

#include "abi/cpu_kernel.hpp"

#include <cstddef>

namespace falx::abi {

inline constexpr const char* check_prefix = "__falx_check_";

struct checked_kernel {
  const char* name;
  /// Of the work-item ids that mean something to the user; it may be 0.
  std::uint32_t dimensions;
  std::uint32_t closure_size;
  const cpu_kernel* exported;
  cpu_entry* run;
  /// Whether it may call __falx_check_touch, and __falx_check_barrier.
  std::uint32_t may_race;
  std::uint32_t may_miss_barriers;
  /// The runtime's own counts, over all launches. They start at 0.
  std::uint64_t watched_accesses;
  std::uint64_t sampled_groups;
};

struct extent {
  std::uint64_t start;
  std::uint64_t bytes;
};

/// What a buffer accessor may reach, or a local accessor, counted from the start of them all.
struct slot_extent {
  abi::extent extent{};
  bool is_local = false;
};

/// A checked launch's closure is followed by the number of its fields, and a slot_extent for each.
inline std::size_t tail_offset(std::size_t closure_size) { return (closure_size + 7) / 8 * 8; }

inline std::size_t slot_offset(std::size_t closure_size, std::size_t field) {
  return tail_offset(closure_size) + sizeof(std::uint64_t) + field * sizeof(slot_extent);
}

/// Of that slot_extent's `bytes`.
inline std::size_t slot_size_offset(std::size_t closure_size, std::size_t field) {
  return slot_offset(closure_size, field) + offsetof(slot_extent, extent.bytes);
}

enum access_flag : std::uint32_t {
  access_writes = 1U << 0,
  access_is_atomic = 1U << 1,
  /// Its pointer was read from memory, so it may have been the end of what it belongs to.
  access_is_indirect = 1U << 2,
};

#pragma GCC visibility push(default)
extern "C" {

/// Stands in for the kernel's entry. The other functions are called from within it.
void __falx_check_run(checked_kernel* kernel, const launch_block* launch, const void* closure,
                      std::uint64_t first, std::uint64_t last, void* workspace);

/// The object that `root` points into. It is empty if the kernel may use no such object.
extent __falx_check_bounds(std::uint64_t root);

/// An access has left the bounds of its root. This returns only if it is valid all the same.
void __falx_check_stray(const char* place, std::uint32_t flags, std::uint64_t address,
                        std::uint64_t bytes, std::uint64_t root, std::uint64_t start,
                        std::uint64_t limit, std::uint64_t x, std::uint64_t y, std::uint64_t z);

/// Whether the running work-group should call __falx_check_touch.
std::uint32_t __falx_check_is_watched();

/// An access that may be to local memory, after so many barriers of the group and the sub-group.
void __falx_check_touch(const char* place, std::uint32_t flags, std::uint64_t address,
                        std::uint64_t bytes, std::uint32_t item, std::uint32_t barriers,
                        std::uint32_t sub_group_barriers);

/// A work-item reaches the barrier that the kernel calls `number`.
void __falx_check_barrier(const char* place, std::uint32_t number, std::uint32_t item,
                          std::uint32_t barriers);
}
#pragma GCC visibility pop

} // namespace falx::abi
