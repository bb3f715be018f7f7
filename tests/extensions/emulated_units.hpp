// Included first, it makes any device run the code for matrix units. The layouts are those of mma,
// ldmatrix and movmatrix in NVIDIA's description of PTX.
#pragma once

#include <sycl/detail/collectives.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>

namespace falx::test {

using sycl::detail::shuffle;

template <class A, class B, class Sum> void multiply(const void* a, const void* b, void* sums) {
  constexpr unsigned packed = sizeof(A) < 4 ? 4 / sizeof(A) : 1;
  constexpr unsigned height = sizeof(A) == 8 ? 1 : 2;
  const unsigned lane = __falx_sub_group_lane();
  for (unsigned e = 0; e < 2 * height; ++e)
    for (unsigned k = 0; k < 4 * packed * height; ++k) {
      const unsigned holder = k / packed % 4;
      const unsigned word = k / packed / 4;
      const A left =
          shuffle(static_cast<const A*>(a)[(word * height + e / 2) * packed + k % packed],
                  lane / 4 * 4 + holder);
      const B right = shuffle(static_cast<const B*>(b)[word * packed + k % packed],
                              (lane % 4 * 2 + e % 2) * 4 + holder);
      static_cast<Sum*>(sums)[e] += Sum(left) * Sum(right);
    }
}

[[gnu::always_inline]] inline void multiply_tiles(int kind, const void* a, const void* b,
                                                  void* sums) {
  using enum sycl::detail::tile_kind;
  switch (sycl::detail::tile_kind(kind)) {
  case half: return multiply<sycl::half, sycl::half, float>(a, b, sums);
  case bfloat16:
    return multiply<sycl::ext::oneapi::bfloat16, sycl::ext::oneapi::bfloat16, float>(a, b, sums);
  case tf32: return multiply<float, float, float>(a, b, sums);
  case fp64: return multiply<double, double, double>(a, b, sums);
  case s8_s8: return multiply<std::int8_t, std::int8_t, int>(a, b, sums);
  default: return multiply<std::uint8_t, std::uint8_t, int>(a, b, sums);
  }
}

inline std::uint32_t transpose_tile(std::uint32_t word) {
  const unsigned lane = __falx_sub_group_lane();
  const auto element = [&](unsigned row) {
    return shuffle(word, row * 4 + lane / 8) >> lane / 4 % 2 * 16 & 0xffff;
  };
  return element(lane % 4 * 2) | element(lane % 4 * 2 + 1) << 16;
}

inline void load_tiles(std::uint32_t* words, const void* row, bool transposes) {
  const unsigned lane = __falx_sub_group_lane();
  for (unsigned tile = 0; tile < 4; ++tile) {
    words[tile] = static_cast<const std::uint32_t*>(shuffle(row, tile * 8 + lane / 4))[lane % 4];
    if (transposes) words[tile] = transpose_tile(words[tile]);
  }
}

} // namespace falx::test

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __falx_has_matrix_units() true
#define __falx_multiply_tiles falx::test::multiply_tiles
#define __falx_load_tiles falx::test::load_tiles
#define __falx_transpose_tile falx::test::transpose_tile
// NOLINTEND(bugprone-reserved-identifier)
