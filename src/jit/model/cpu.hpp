// The models of the CPUs.
#pragma once

#include <array>
#include <cstdint>

namespace falx::jit {

/// The defaults are those of any x86-64 CPU. Costs are in scalar instructions.
struct cpu_model {
  /// The greatest hints::longest_row. Longer rows fill the lanes well enough.
  unsigned longest_short_row = 32;
  /// The values of hints::least_mebi_items, rising.
  std::array<std::uint16_t, 3> mebi_item_steps{1, 8, 16};

  unsigned vector_bits = 128;
  unsigned vector_registers = 16;
  /// Masks have registers of their own, so every masked load, store and scatter is cheap.
  bool has_masks = false;
  /// Loads and stores of four bytes or more can be masked.
  bool masks_words = false;
  bool has_gathers = false;
  /// One instruction puts a register's words in an order that is only known at run time.
  bool permutes_words = false;
  /// One instruction fills a register with any of so many bytes.
  unsigned shuffled_bytes = 0;
  /// It estimates reciprocal square roots so well that one step of Newton's method is enough.
  bool estimates_roots = false;
  /// Of a compare-and-swap.
  unsigned widest_atomic_bytes = 8;

  /// A core runs about half as many vector instructions in a cycle as scalar ones.
  double vector_operation = 2;
  double float_operation = 1.5;
  double division = 8;
  double library_call = 50;
  /// A shuffle or a ballot in scalar code, which passes through memory.
  double exchange = 30;
  double gathered_lane = 3;
  double transposed_lane = 1;
  double atomic_lane = 2;
  double looped_lane = 5;
  /// Lanes beyond one register gain what the other costs do not see.
  double several_registers = 0.9;
  /// The longest stride, in elements, for which wide accesses and shuffles beat a gather.
  std::int64_t widest_step = 8;

  /// The most instructions of a kernel that keeps several vectors in flight, and of a loop whose
  /// registers then count.
  unsigned largest_interleaved_body = 500;
  unsigned largest_small_loop = 60;
  /// How many rows of a group take a short stretch of arithmetic together.
  unsigned interleaved_rows = 4;
  /// What a vector's private variables may take.
  std::uint64_t most_private_bytes = 1 << 20;

  /// A row of a group must be so long to repay working out how its lanes' addresses lie.
  unsigned shortest_permuted_row = 64;
  /// What a thread's own copies of the targets of atomics may take.
  std::uint64_t most_tally_bytes = 128 << 10;

  unsigned page_bytes = 4096;
  unsigned cache_line_bytes = 64;
  unsigned cache_ways = 8;
  /// An output so large has left the caches before anything reads it.
  std::uint64_t least_streamed_bytes = 64 << 20;
  std::uint64_t prefetch_bytes_ahead = 2048;
  std::uint64_t prefetch_iterations_ahead = 8;
  /// The CPU follows shorter steps by itself.
  std::uint64_t least_prefetched_step = 256;
};

inline constexpr cpu_model x86_model;
inline constexpr cpu_model avx2_model{.vector_bits = 256,
                                      .masks_words = true,
                                      .has_gathers = true,
                                      .permutes_words = true,
                                      .shuffled_bytes = 16,
                                      .widest_atomic_bytes = 16};
inline constexpr cpu_model avx512_model{.vector_bits = 512,
                                        .vector_registers = 32,
                                        .has_masks = true,
                                        .masks_words = true,
                                        .has_gathers = true,
                                        .permutes_words = true,
                                        .shuffled_bytes = 16,
                                        .estimates_roots = true,
                                        .widest_atomic_bytes = 16};
inline constexpr cpu_model avx512_vbmi_model = [] {
  cpu_model model = avx512_model;
  model.shuffled_bytes = 64;
  return model;
}();

} // namespace falx::jit
