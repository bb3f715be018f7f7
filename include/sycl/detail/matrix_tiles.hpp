// Which elements of a matrix each work-item of a sub-group holds.
//
// On matrix units that is the hardware's layout, repeated to cover any shape. Elsewhere a work-item
// holds, of the factors, the whole rows and columns that its own sums need, so it multiplies alone.
// The JIT folds every size here, and the elements become registers.
#pragma once

#include <sycl/detail/collectives.hpp>

namespace sycl::detail {

/// How the rows, or the columns, are dealt out: `run` at a time to each of `lanes` places in turn.
struct spread {
  std::uint32_t lanes;
  std::uint32_t run;
  std::uint32_t place;

  std::uint32_t slots(std::uint32_t extent) const noexcept {
    return (extent + lanes * run - 1) / (lanes * run) * run;
  }
  std::uint32_t index_of(std::uint32_t slot) const noexcept {
    return (slot / run * lanes + place) * run + slot % run;
  }
  /// A constant, unless the last round is short.
  bool holds(std::uint32_t slot, std::uint32_t extent) const noexcept {
    return (slot / run + 1) * lanes * run <= extent || index_of(slot) < extent;
  }
  std::uint32_t place_of(std::uint32_t index) const noexcept { return index / run % lanes; }
  std::uint32_t slot_of(std::uint32_t index) const noexcept {
    return index / (lanes * run) * run + index % run;
  }
};

inline bool runs_on_matrix_units() noexcept { return __falx_has_matrix_units(); }

/// Whether work-items are a GPU's threads, which have few registers each.
inline bool runs_on_threads() noexcept {
  return runs_on_matrix_units() || !__falx_groups_prefer_contiguous();
}

inline void check_sub_group() noexcept {
  if (runs_on_threads() && sub_group_size() != __falx_sub_group_max_size())
    __falx_trap("on this device a joint_matrix needs whole sub-groups: make the work-group a "
                "multiple of their size, or ask for smaller ones");
  if (sub_group_size() < 4)
    __falx_trap("a joint_matrix needs a sub-group of at least four work-items");
}

/// The work-items form a grid with so many columns. On a CPU it has one row, so that the lanes
/// share each element of A and read B's side by side.
inline std::uint32_t grid_width() noexcept { return runs_on_threads() ? 4 : sub_group_size(); }

inline spread down_the_grid() noexcept {
  if (!runs_on_threads()) return {1, 1, 0};
  return {(__falx_sub_group_max_size() + 3) / 4, 1, __falx_sub_group_lane() / 4};
}

inline spread across_the_grid(std::uint32_t run) noexcept {
  return {grid_width(), runs_on_matrix_units() ? run : 1,
          runs_on_threads() ? __falx_sub_group_lane() % 4 : __falx_sub_group_lane()};
}

enum class matrix_role { a, b, sum };

/// `IsTiled` says that matrix units multiply factors of this type.
template <class T, matrix_role Role, std::uint32_t Rows, std::uint32_t Columns, bool IsTiled>
class matrix_share {
public:
  /// The elements of a 32-bit register.
  static constexpr std::uint32_t packed = sizeof(T) < 4 ? 4 / sizeof(T) : 1;

  static bool is_tiled() noexcept { return IsTiled && runs_on_matrix_units(); }

  static spread rows() noexcept {
    if (Role != matrix_role::b) return down_the_grid();
    return is_tiled() ? across_the_grid(packed) : spread{1, 1, 0};
  }
  static spread columns() noexcept {
    if (Role == matrix_role::a) return is_tiled() ? across_the_grid(packed) : spread{1, 1, 0};
    return Role == matrix_role::b && is_tiled() ? down_the_grid() : across_the_grid(2);
  }

  T& at(std::uint32_t row, std::uint32_t column) noexcept { return slots_[place(row, column)]; }
  const T& at(std::uint32_t row, std::uint32_t column) const noexcept {
    return slots_[place(row, column)];
  }
  /// Zero beyond the slots, to fill a tile.
  T at_or_zero(std::uint32_t row, std::uint32_t column) const noexcept {
    return row < rows().slots(Rows) && column < columns().slots(Columns) ? at(row, column) : T(0);
  }

  /// Calls `step(row, column)` for each slot.
  template <class Step> static void each_slot(const Step& step) {
#pragma unroll
    for (std::uint32_t row = 0; row < rows().slots(Rows); ++row)
#pragma unroll
      for (std::uint32_t column = 0; column < columns().slots(Columns); ++column) step(row, column);
  }

  static bool holds(std::uint32_t row, std::uint32_t column) noexcept {
    return rows().holds(row, Rows) && columns().holds(column, Columns);
  }

  /// Gives each slot `value(row, column)` of the matrix, and zero to those beyond its edge.
  template <class Value> void assign(const Value& value) {
    each_slot([&](std::uint32_t row, std::uint32_t column) {
      at(row, column) =
          holds(row, column) ? value(rows().index_of(row), columns().index_of(column)) : T(0);
    });
  }

  /// The one work-item that answers for an element which several may hold.
  static std::uint32_t owner_of(std::uint32_t row, std::uint32_t column) noexcept {
    if (Role == matrix_role::b && is_tiled())
      return columns().place_of(column) * grid_width() + rows().place_of(row);
    return rows().place_of(row) * grid_width() + columns().place_of(column);
  }

  /// Calls `step(row slot, column slot, row, column)` once for each element, in its owner.
  template <class Step> static void each_owned(const Step& step) {
    each_slot([&](std::uint32_t row, std::uint32_t column) {
      const std::uint32_t i = rows().index_of(row);
      const std::uint32_t j = columns().index_of(column);
      if (holds(row, column) && (!is_repeated() || owner_of(i, j) == __falx_sub_group_lane()))
        step(row, column, i, j);
    });
  }

  /// After owners have changed their elements.
  void refresh_copies() noexcept {
    if (!is_repeated()) return;
    each_slot([&](std::uint32_t row, std::uint32_t column) {
      const T owned = detail::shuffle(at(row, column),
                                      owner_of(rows().index_of(row), columns().index_of(column)));
      if (holds(row, column)) at(row, column) = owned;
    });
  }

private:
  static bool is_repeated() noexcept {
    return rows().lanes * columns().lanes != grid_width() * down_the_grid().lanes;
  }

  /// A factor's neighbours along the summed axis lie together, as in a register.
  static std::uint32_t place(std::uint32_t row, std::uint32_t column) noexcept {
    return Role == matrix_role::b ? column * rows().slots(Rows) + row
                                  : row * columns().slots(Columns) + column;
  }

  static constexpr std::uint32_t round_up(std::uint32_t count, std::uint32_t step) {
    return (count + step - 1) / step * step;
  }

  /// Enough for the narrowest grid.
  alignas(8) T slots_[Role == matrix_role::a ? Rows * round_up(Columns, 4)
                                             : round_up(Rows, 4) * round_up(Columns, 8) / 4];
};

/// `sums` += `a` * `b`, by tiles of `Kind`.
template <tile_kind Kind, std::uint32_t M, std::uint32_t N, std::uint32_t K, class Sums, class A,
          class B>
void multiply_tiles(Sums& sums, const A& a, const B& b) noexcept {
  // In slots: a tile of doubles is 8 rows by one register, and any other 16 rows by two.
  constexpr std::uint32_t height = Kind == tile_kind::fp64 ? 1 : 2;
  constexpr std::uint32_t depth = height * A::packed;
#pragma unroll
  for (std::uint32_t k = 0; k < A::columns().slots(K); k += depth)
#pragma unroll
    for (std::uint32_t i = 0; i < Sums::rows().slots(M); i += height)
#pragma unroll
      for (std::uint32_t j = 0; j < B::columns().slots(N); ++j) {
        alignas(8) decltype(a.at_or_zero(0, 0)) left[height * depth];
        alignas(8) decltype(b.at_or_zero(0, 0)) right[depth];
        alignas(8) decltype(sums.at_or_zero(0, 0)) tile[2 * height];
#pragma unroll
        for (std::uint32_t e = 0; e < height * depth; ++e)
          left[e] = a.at_or_zero(i + e / A::packed % height,
                                 k + e / (height * A::packed) * A::packed + e % A::packed);
#pragma unroll
        for (std::uint32_t e = 0; e < depth; ++e) right[e] = b.at_or_zero(k + e, j);
#pragma unroll
        for (std::uint32_t e = 0; e < 2 * height; ++e)
          tile[e] = sums.at_or_zero(i + e / 2, 2 * j + e % 2);
        __falx_multiply_tiles(int(Kind), left, right, tile);
#pragma unroll
        for (std::uint32_t e = 0; e < 2 * height; ++e)
          if (i + e / 2 < Sums::rows().slots(M)) sums.at(i + e / 2, 2 * j + e % 2) = tile[e];
      }
}

/// Loads a factor of 16-bit elements, whose lines are aligned to 16 bytes, in blocks of 16 by 16.
/// Its lines run along the summed axis, or with `Transposes` across it.
template <bool IsA, bool Transposes, std::uint32_t Width, std::uint32_t K, class Share, class T>
void load_tiles(Share& to, const T* from, std::size_t stride) noexcept {
  const std::uint32_t lane = __falx_sub_group_lane();
#pragma unroll
  for (std::uint32_t outer = 0; outer < Width; outer += 16)
#pragma unroll
    for (std::uint32_t k = 0; k < K; k += 16) {
      // Tile t starts 8 * (t % 2) further across, and 8 * (t / 2) further along the summed axis.
      const auto line = [&](std::uint32_t tile, std::uint32_t number) {
        const std::uint32_t across = outer + tile % 2 * 8;
        const std::uint32_t along = k + tile / 2 * 8;
        return Transposes ? from + (along + number) * stride + across
                          : from + (across + number) * stride + along;
      };
      std::uint32_t words[4];
      if (__falx_address_space(from) == 1) {
        __falx_load_tiles(words, line(lane / 8, lane % 8), Transposes);
      } else {
#pragma unroll
        for (std::uint32_t tile = 0; tile < 4; ++tile) {
          __builtin_memcpy(words + tile,
                           __builtin_assume_aligned(line(tile, lane / 4) + lane % 4 * 2, 4), 4);
          if (Transposes) words[tile] = __falx_transpose_tile(words[tile]);
        }
      }
#pragma unroll
      for (std::uint32_t tile = 0; tile < 4; ++tile) {
        const std::uint32_t across = outer / 8 + tile % 2;
        const std::uint32_t along = k / 4 + tile / 2 * 2;
        __builtin_memcpy(static_cast<void*>(IsA ? &to.at(across, along) : &to.at(along, across)),
                         words + tile, 4);
      }
    }
}

} // namespace sycl::detail
