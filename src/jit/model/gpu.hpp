// The models of the devices that run kernels as a grid of blocks. Hopper's figures come from
// timings. The others follow from their makers' descriptions, and have not been timed.
#pragma once

#include "abi/spirv_kernel.hpp"
#include "jit/instruction_set.hpp"
#include "support/text.hpp"

#include <array>

namespace falx::jit {

struct gpu_model {
  /// The width of a coarsened range kernel's block, and the most threads in any range kernel's.
  unsigned range_block = 256;
  /// A range of several dimensions gets blocks no wider than this, if it has the rows.
  unsigned tile_width = 16;
  /// The group of a kernel whose work-items loop over its range.
  unsigned looped_group = 256;
  /// A grid fills the device if it gives each compute unit this many threads.
  unsigned threads_to_fill_a_unit = 2048;
  /// With fewer threads than this, a large device of the architecture has idle lanes.
  unsigned threads_to_keep_busy = 1 << 16;
  unsigned deepest_block = 64;
  /// The greatest hints::max_coarsening. With 1 the target does not coarsen, and is told neither
  /// that hint nor the size of the local accessors.
  std::uint8_t greatest_coarsening = 4;
  /// A kernel can start before the one ahead of it has ended. Only then is there a use for
  /// hints::fills_device.
  bool starts_early = false;
  /// A graph of kernels costs the host far less than their launches do.
  bool replays_graphs = false;
  /// The target follows plan::combines_atomics.
  bool combines_atomics = false;
  /// Most of its atomic instructions work only in its own memory, and elsewhere must be loops.
  bool atomics_need_own_memory = false;
  /// It has every instruction that the built-ins for tiles stand for.
  bool has_matrix_units = false;
  /// The values of plan::register_limit to try, on a kernel with a loop or `crowded_kernel`
  /// instructions. Zeros where the target sets no limit.
  std::array<std::uint16_t, 3> register_limits{};
  unsigned crowded_kernel = 150;

  /// The local memory that every device of the architecture gives a block.
  unsigned local_bytes_per_block = 48 << 10;
  /// How much of it a kernel may declare for itself. More comes with the launch.
  unsigned declared_local_bytes = 48 << 10;
  /// A compute unit's local memory, for each of its threads.
  unsigned local_bytes_per_thread = 112;
  /// The most private memory of a work-item, where the driver does not tell of more by itself.
  std::uint64_t private_bytes = 512 << 10;
  /// With more 32-bit registers each, fewer than half of a compute unit's threads are resident.
  unsigned register_budget = 64;
  unsigned smallest_block = 64;
  /// A block so large leaves its compute unit part empty while it starts and while it ends.
  unsigned large_group = 512;
  /// The most bytes that one access moves.
  unsigned widest_access = 16;
  /// For each thread, enough to hide the latency of global memory.
  unsigned bytes_in_flight = 32;

  // Work is in rough instructions. A loop counts for `assumed_trips` times its body.
  unsigned assumed_trips = 8;
  /// Also that of a maths function.
  unsigned division_work = 16;
  unsigned barrier_work = 8;
  unsigned short_kernel_work = 400;
  unsigned streaming_kernel_work = 100;

  /// For a loop of at most `longest_waiting_loop` instructions that waits for memory.
  unsigned unrolling = 4;
  unsigned longest_waiting_loop = 60;
  /// A loop of many known trips is unrolled to about so many instructions.
  unsigned long_loop_body = 200;
  /// A loop of so many trips is unrolled wholly if it stays short, or if that helps to put a
  /// private array in registers.
  unsigned most_unrolled_trips = 32;
  unsigned longest_short_loop = 400;
  unsigned longest_unrolled_loop = 3000;
  /// No loop is unrolled wholly in a kernel that has grown to this.
  unsigned longest_unrolled_kernel = 12000;
  /// Each store that waits behind a loop's loads holds registers.
  unsigned most_waiting_stores = 8;
};

/// For a compute unit that holds so many threads, and so much local memory.
constexpr gpu_model nvidia_model(unsigned sm, unsigned threads, unsigned local_kib) {
  constexpr unsigned registers = 1 << 16;
  // With more than this many each, not all threads are resident. They are handed out in eights.
  const auto share = static_cast<std::uint16_t>(registers / threads / 8 * 8);
  return {.threads_to_fill_a_unit = threads,
          .starts_early = sm >= 90,
          .replays_graphs = true,
          .combines_atomics = sm >= 80,
          .has_matrix_units = sm >= 80,
          .register_limits = {share, static_cast<std::uint16_t>(2 * share), 255},
          .local_bytes_per_thread = (local_kib << 10) / threads / 8 * 8,
          .register_budget = 2U * share};
}

/// By compute capability, from the CUDA programming guide's table. Each serves up to the next.
inline constexpr std::pair<unsigned, gpu_model> nvidia_models[] = {
    {0, nvidia_model(70, 2048, 96)},    {75, nvidia_model(75, 1024, 64)},
    {80, nvidia_model(80, 2048, 164)},  {86, nvidia_model(86, 1536, 100)},
    {87, nvidia_model(87, 1536, 164)},  {88, nvidia_model(88, 1536, 100)},
    {90, nvidia_model(90, 2048, 228)},  {110, nvidia_model(110, 1536, 228)},
    {120, nvidia_model(120, 1536, 100)}};

/// For a CPU that runs grids: Hopper's sizes, and none of its special instructions.
inline constexpr gpu_model emulated_gpu_model = nvidia_model(70, 2048, 228);

constexpr gpu_model amd_model(std::uint64_t private_bytes, unsigned local_bytes_per_thread) {
  return {.atomics_need_own_memory = true,
          .local_bytes_per_block = 64 << 10,
          .declared_local_bytes = 64 << 10,
          .local_bytes_per_thread = local_bytes_per_thread,
          .private_bytes = private_bytes};
}

inline constexpr gpu_model gfx9_model = amd_model(128 << 10, 32);
inline constexpr gpu_model gfx10_model = amd_model(256 << 10, 64);
inline constexpr gpu_model gfx12_model = amd_model(2 << 20, 64);

/// As Intel's, whose compute unit is one engine of 8 threads with 16 lanes. A kernel that declared
/// all of a block's local memory would have no room for its parameter.
inline constexpr gpu_model spirv_gpu_model{.threads_to_fill_a_unit = 128,
                                           .threads_to_keep_busy = 1 << 15,
                                           .local_bytes_per_block = 32 << 10,
                                           .declared_local_bytes = 16 << 10,
                                           .local_bytes_per_thread = 64,
                                           .private_bytes = UINT64_MAX,
                                           .register_budget = 48};

/// The driver spreads work-items over vector lanes, which coarsening and unrolling would hinder.
inline constexpr gpu_model spirv_cpu_model{.looped_group = 64,
                                           .greatest_coarsening = 1,
                                           .declared_local_bytes = 16 << 10,
                                           .private_bytes = UINT64_MAX,
                                           .unrolling = 1};

inline const gpu_model& gpu_model_of(instruction_set family, std::string_view arch) {
  if (family == instruction_set::spirv)
    return arch.ends_with(abi::spirv::cpu_suffix) ? spirv_cpu_model : spirv_gpu_model;
  if (family == instruction_set::amdgpu) {
    if (arch.starts_with("gfx9")) return gfx9_model;
    return arch.starts_with("gfx10") || arch.starts_with("gfx11") ? gfx10_model : gfx12_model;
  }
  const std::uint64_t sm = arch.starts_with("sm_") ? parse_unsigned(arch.substr(3)).value_or(0) : 0;
  const auto* row = std::end(nvidia_models) - 1;
  while (row->first > sm) --row;
  return row->second;
}

} // namespace falx::jit
