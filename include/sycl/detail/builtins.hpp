// The calls through which kernels reach the device. None has a host definition: the plugin and the
// JIT replace them. Released programs embed them, so a name never changes its meaning.
//
// Axis 0 varies fastest: it is SYCL's last dimension. Work-items fill sub-groups in the order of
// their linear local id, and only the last sub-group of a work-group may be short.
#pragma once

#include <sycl/version.hpp>

#include <cstddef>
#include <cstdint>

namespace sycl::detail {

/// Float operations take and give bit patterns.
enum class atomic_op : int {
  exchange,
  add,
  sub,
  bit_and,
  bit_or,
  bit_xor,
  signed_min,
  signed_max,
  unsigned_min,
  unsigned_max,
  float_add,
  float_min,
  float_max
};

/// The types of two factors. In the last four, the first is A's.
enum class tile_kind : int { half, bfloat16, tf32, fp64, s8_s8, s8_u8, u8_s8, u8_u8 };

} // namespace sycl::detail

extern "C" {

/// True in a kernel and false on the host. The plugin folds it before it follows a kernel's calls,
/// so the other branch may hold anything.
[[gnu::const]] bool __falx_is_device() noexcept;

/// True where a work-group is fastest on one contiguous part of an array (CPUs), and false where
/// the groups should interleave (GPUs). The JIT folds it.
[[gnu::const]] bool __falx_groups_prefer_contiguous() noexcept;

/// A value of ext::oneapi::experimental::architecture. The JIT folds it.
[[gnu::const]] std::uint64_t __falx_architecture() noexcept;

// A range kernel may use only the first two. None includes an offset.
[[gnu::const]] std::size_t __falx_global_id(int axis) noexcept;
[[gnu::const]] std::size_t __falx_global_size(int axis) noexcept;
[[gnu::const]] std::size_t __falx_local_id(int axis) noexcept;
[[gnu::const]] std::size_t __falx_local_size(int axis) noexcept;
[[gnu::const]] std::size_t __falx_group_id(int axis) noexcept;
[[gnu::const]] std::size_t __falx_group_count(int axis) noexcept;

/// The size of a full sub-group: a power of two, at most 64. The JIT folds it.
[[gnu::const]] std::uint32_t __falx_sub_group_max_size() noexcept;
[[gnu::const]] std::uint32_t __falx_sub_group_id() noexcept;
[[gnu::const]] std::uint32_t __falx_sub_group_lane() noexcept;

// Every work-item of the group, or of the sub-group, must reach these together. A barrier is also
// an acquire and release fence for its group.
[[clang::convergent]] void __falx_barrier() noexcept;
[[clang::convergent]] void __falx_sub_group_barrier() noexcept;
/// `value` as `lane` holds it. If there is no such lane, the result is some value.
[[clang::convergent]] std::uint32_t __falx_shuffle_32(std::uint32_t value,
                                                      std::uint32_t lane) noexcept;
[[clang::convergent]] std::uint64_t __falx_shuffle_64(std::uint64_t value,
                                                      std::uint32_t lane) noexcept;
/// A bit for each lane whose `vote` is true.
[[clang::convergent]] std::uint64_t __falx_ballot(bool vote) noexcept;

// The same for a part of a sub-group, which has a bit in `members` for each of its lanes. Only
// those must reach the call together.
[[clang::convergent]] void __falx_part_barrier(std::uint64_t members) noexcept;
[[clang::convergent]] std::uint32_t __falx_part_shuffle(std::uint64_t members, std::uint32_t value,
                                                        std::uint32_t lane) noexcept;
[[clang::convergent]] std::uint64_t __falx_part_ballot(std::uint64_t members, bool vote) noexcept;
/// Some of the lanes that have reached this call together, the caller's among them.
[[clang::convergent]] std::uint64_t __falx_running_lanes() noexcept;

/// Whether sub-groups of 32 may call the next three, which work on tiles as NVIDIA's matrix units
/// lay those out. The JIT folds it.
[[gnu::const]] bool __falx_has_matrix_units() noexcept;
/// `sums` += `a` * `b`. The constant `kind` is a sycl::detail::tile_kind.
[[clang::convergent]] void __falx_multiply_tiles(int kind, const void* a, const void* b,
                                                 void* sums) noexcept;
/// Four tiles of 8 by 8 pairs of bytes, a word of each for a lane. Each lane names one row, in
/// local memory and aligned to 16.
[[clang::convergent]] void __falx_load_tiles(std::uint32_t* words, const void* row,
                                             bool transposes) noexcept;
[[clang::convergent]] std::uint32_t __falx_transpose_tile(std::uint32_t word) noexcept;

/// Whether the next three may be called, with the handles of texture_units.hpp. The JIT folds it.
[[gnu::const]] bool __falx_has_texture_units() noexcept;
/// `color` gets four floats, or else four integers. `is_deep` and `is_real` are constants, and `z`
/// counts only in a deep image.
void __falx_sample_texture(std::uint64_t texture, bool is_deep, bool is_real, float x, float y,
                           float z, void* color) noexcept;
// A texel as it is stored, in the first 1, 2, 4, 8 or 16 bytes of four words.
void __falx_read_surface(std::uint64_t surface, bool is_deep, int bytes, int x, int y, int z,
                         std::uint32_t* words) noexcept;
void __falx_write_surface(std::uint64_t surface, bool is_deep, int bytes, int x, int y, int z,
                          const std::uint32_t* words) noexcept;

// In a kernel that calls the first of these, what follows acts once for the work-group, and its
// variables are shared. The code between the next two, which are barriers, is run by each
// work-item; `uses` leads to the variables that it uses. In other kernels they do nothing.
[[clang::convergent]] void __falx_run_as_group() noexcept;
[[clang::convergent]] void __falx_enter_work_items(const void* uses) noexcept;
[[clang::convergent]] void __falx_leave_work_items() noexcept;
/// Gives each work-item its own copy of a variable of the group.
void __falx_keep_private(void* variable, std::size_t size) noexcept;

/// Stops the work-item. The queue's asynchronous handler gets the message.
[[noreturn]] void __falx_trap(const char* message) noexcept;

/// The start of the local accessors' memory, aligned to 128 bytes.
[[gnu::const]] void* __falx_local_base() noexcept;
/// Local memory of its own for each call that is left after inlining. The arguments are constants.
void* __falx_local_allocate(std::size_t size, std::size_t alignment) noexcept;
/// The launch's scratch memory in device memory, as kernel_launch asked for it.
[[gnu::const]] void* __falx_scratch() noexcept;
/// Where `pointer` points: 0 global, 1 local, 2 private.
[[gnu::const]] int __falx_address_space(const void* pointer) noexcept;

// An order is a sycl::memory_order: relaxed 0, acquire 1, release 2, acq_rel 3, seq_cst 4. A scope
// is a sycl::memory_scope: work_item 0, sub_group 1, work_group 2, device 3, system 4. One that is
// not a constant counts as the strongest. An update or a compare-exchange gives the old value.
std::uint32_t __falx_atomic_load_32(const void* at, int order, int scope) noexcept;
std::uint64_t __falx_atomic_load_64(const void* at, int order, int scope) noexcept;
void __falx_atomic_store_32(void* at, std::uint32_t value, int order, int scope) noexcept;
void __falx_atomic_store_64(void* at, std::uint64_t value, int order, int scope) noexcept;
std::uint32_t __falx_atomic_update_32(void* at, sycl::detail::atomic_op op, std::uint32_t value,
                                      int order, int scope) noexcept;
std::uint64_t __falx_atomic_update_64(void* at, sycl::detail::atomic_op op, std::uint64_t value,
                                      int order, int scope) noexcept;
std::uint32_t __falx_atomic_compare_exchange_32(void* at, std::uint32_t expected,
                                                std::uint32_t desired, int order,
                                                int scope) noexcept;
std::uint64_t __falx_atomic_compare_exchange_64(void* at, std::uint64_t expected,
                                                std::uint64_t desired, int order,
                                                int scope) noexcept;
void __falx_fence(int order, int scope) noexcept;

} // extern "C"
