// What a running kernel and its launcher agree on. Every compiled kernel takes two arguments: the
// launch block, then the bytes of its closure.
#pragma once

#include <cstdint>

namespace falx::abi {

/// Part of the key of every cached or shipped kernel. Shipped ones must keep running, so the
/// layouts in this folder only grow, as docs/compatibility.md says, and this stays.
inline constexpr std::uint32_t version = 1;

/// The name of the one kernel that a compiled program holds, where the target needs no other.
inline constexpr const char* cpu_kernel_symbol = "falx_kernel";

/// A closure, and the start of local memory, are aligned to this.
inline constexpr std::uint32_t max_alignment = 128;

/// The most that a capture, a private variable or local memory may ask for. A kernel that needs
/// more than max_alignment aligns its own memory.
inline constexpr std::uint32_t greatest_alignment = 4096;

/// This many bytes at the start of the scratch memory are zero when a kernel starts. The kernel
/// leaves them zero.
inline constexpr std::uint32_t scratch_header_bytes = 128;

struct report_buffer;

enum launch_flag : std::uint32_t {
  /// The kernel itself waits for the one before it in its stream, so it may be started early.
  waits_in_code = 1U << 0,
  /// It takes a third argument, a pointer. Unless that is null, it stores the device's timer there
  /// once that wait is over.
  stamps_its_start = 1U << 1,
  /// Its static local memory is too large to declare. The launch's local memory starts with it,
  /// rounded up to max_alignment, and `local_bytes` counts it.
  variables_in_launch_memory = 1U << 2,
  /// The launcher may set the next flag. On a CPU the adapter obeys it, and elsewhere the code.
  can_run_backwards = 1U << 3,
  /// The grid's first block does the work of its last, and so on.
  runs_backwards = 1U << 4,
  /// It may touch the local memory up to the next multiple of max_alignment.
  uses_whole_rows = 1U << 5,
  /// In a command buffer, the next kernel has the same sizes, and each of its work-groups, or its
  /// work-items if it has none, needs only the same one of this kernel and of those that it joins.
  joins_the_next = 1U << 6,
  /// It has a loop of sub-group barriers. Such reductions often let idle lanes read past the end
  /// of local memory, so a GPU's launch gets some to spare.
  may_read_past_local_memory = 1U << 7,
  /// A CPU's work-item has a loop, so even a small launch may take long.
  may_run_long = 1U << 8,
  /// A CPU runs its nd_range as a range, so a tile may end within a work-group and it joins
  /// nothing.
  has_lost_its_groups = 1U << 9,
};

/// Axis 0 varies fastest: it is SYCL's last dimension. Unused axes have size 1.
struct launch_block {
  /// The work-items that the user asked for. Where a range kernel runs as a grid, the groups may
  /// cover more, and the kernel's own guard drops the excess.
  std::uint64_t global_size[3];
  std::uint64_t group_count[3];
  std::uint32_t local_size[3];
  /// The grid to launch. It equals `group_count`, unless the kernel was compiled for a folded grid
  /// and works out its group from the linear index in this one.
  std::uint32_t grid[3];
  /// The bytes of the local accessors, without the kernel's static local memory.
  std::uint32_t local_bytes;
  std::uint32_t flags;   ///< Bits of launch_flag.
  void* scratch;         ///< Device memory that this launch alone uses, or null.
  report_buffer* report; ///< Where printf and failed assertions write, or null.
};

} // namespace falx::abi
