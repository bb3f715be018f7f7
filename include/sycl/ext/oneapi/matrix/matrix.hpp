// sycl_ext_oneapi_matrix: matrices that a sub-group holds and multiplies together. Every shape
// works on every device.
#pragma once

#include <sycl/detail/matrix_tiles.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/multi_ptr.hpp>
#include <sycl/sub_group.hpp>

namespace sycl::ext::oneapi::experimental::matrix {

enum class use { a, b, accumulator };
/// In the packed layout of a B, the rows that fill 32 bits are interleaved.
enum class layout { row_major, col_major, ext_intel_packed, dynamic };

namespace precision {
class tf32;
} // namespace precision

inline float round_to_tf32(float value) noexcept {
  const auto bits = sycl::bit_cast<std::uint32_t>(value);
  if ((bits & 0x7fff'ffff) > 0x7f80'0000) return value;
  return sycl::bit_cast<float>((bits + 0xfff + (bits >> 13 & 1)) & 0xffff'e000);
}

} // namespace sycl::ext::oneapi::experimental::matrix

namespace sycl::detail {

using matrix_layout = ext::oneapi::experimental::matrix::layout;
using tf32 = ext::oneapi::experimental::matrix::precision::tf32;

template <class T>
using stored_as = std::conditional_t<__is_same(T, tf32), float, std::remove_const_t<T>>;

template <class T>
inline constexpr bool is_byte = std::is_integral_v<T> && sizeof(stored_as<T>) == 1;
template <class T>
inline constexpr bool has_tiles = __is_same(T, half) || __is_same(T, ext::oneapi::bfloat16) ||
                                  __is_same(T, tf32) || __is_same(T, double) || is_byte<T>;

template <class A, class B> constexpr tile_kind kind_of_tiles() {
  if constexpr (is_byte<A>)
    return tile_kind(int(tile_kind::s8_s8) + 2 * std::is_unsigned_v<A> + std::is_unsigned_v<B>);
  else
    return __is_same(A, half)     ? tile_kind::half
           : __is_same(A, tf32)   ? tile_kind::tf32
           : __is_same(A, double) ? tile_kind::fp64
                                  : tile_kind::bfloat16;
}

/// What products of `T` are summed in.
template <class T, class Sum>
using sum_of =
    std::conditional_t<is_byte<T>, std::int32_t,
                       std::conditional_t<std::is_integral_v<T>, Sum,
                                          std::conditional_t<__is_same(T, double), double, float>>>;

template <class T>
std::size_t matrix_offset(matrix_layout order, std::size_t row, std::size_t column,
                          std::size_t stride) noexcept {
  constexpr std::size_t packed = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
  if (order == matrix_layout::ext_intel_packed)
    return row / packed * stride + column * packed + row % packed;
  return order == matrix_layout::col_major ? column * stride + row : row * stride + column;
}

/// Tells a CPU that all the work-items of the sub-group have the same value.
template <class T> T as_uniform(T value) noexcept {
  return __falx_groups_prefer_contiguous() ? detail::shuffle(value, 0) : value;
}

/// Whether each line of a matrix in memory starts at a multiple of 16 bytes.
template <class T> bool has_aligned_lines(const T* start, std::size_t stride) noexcept {
  return (reinterpret_cast<std::uintptr_t>(start) | stride * sizeof(T)) % 16 == 0;
}

/// Matrix units ignore the last 13 bits of a tf32.
template <class T> stored_as<T> as_factor(stored_as<T> value) noexcept {
  if constexpr (__is_same(T, tf32))
    return sycl::bit_cast<float>(sycl::bit_cast<std::uint32_t>(value) & 0xffff'e000);
  else
    return value;
}

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental::matrix {

template <class Group, class T, use Use, std::size_t Rows, std::size_t Cols,
          layout Layout = layout::dynamic>
class joint_matrix {
  static_assert(std::is_same_v<Group, sub_group>, "a joint_matrix belongs to a sub_group");
  using share =
      sycl::detail::matrix_share<sycl::detail::stored_as<T>, sycl::detail::matrix_role(Use), Rows,
                                 Cols, sycl::detail::has_tiles<std::remove_const_t<T>>>;

public:
  joint_matrix() noexcept { sycl::detail::check_sub_group(); }

  /// Call it unqualified.
  friend share& share_of(joint_matrix& matrix) noexcept { return matrix.share_; }
  friend const share& share_of(const joint_matrix& matrix) noexcept { return matrix.share_; }

private:
  share share_;
};

#define FALX_MATRIX_PARAMETERS                                                                     \
  class Group, class T, use Use, std::size_t Rows, std::size_t Cols, layout Layout
#define FALX_MATRIX joint_matrix<Group, T, Use, Rows, Cols, Layout>
#define FALX_POINTER_PARAMETERS                                                                    \
  class Element, access::address_space Space, access::decorated Decoration
#define FALX_POINTER multi_ptr<Element, Space, Decoration>

template <FALX_MATRIX_PARAMETERS, class Value>
void joint_matrix_fill(Group, FALX_MATRIX& matrix, const Value& value) {
  share_of(matrix).assign(
      [&](std::uint32_t, std::uint32_t) { return sycl::detail::stored_as<T>(value); });
}

template <FALX_MATRIX_PARAMETERS, FALX_POINTER_PARAMETERS>
void joint_matrix_load(Group, FALX_MATRIX& matrix, FALX_POINTER from, std::size_t stride,
                       layout order = Layout) {
  using element = sycl::detail::stored_as<T>;
  static_assert(std::is_same_v<element, std::remove_const_t<Element>>,
                "the pointer is to another type than the matrix holds");
  auto& share = share_of(matrix);
  if constexpr (sizeof(element) == 2 && Use != use::accumulator && Rows % 16 == 0 &&
                Cols % 16 == 0 && (Layout == layout::row_major || Layout == layout::col_major)) {
    constexpr bool is_a = Use == use::a;
    if (share.is_tiled() && sycl::detail::has_aligned_lines(from.get(), stride))
      return sycl::detail::load_tiles<is_a, is_a == (Layout == layout::col_major),
                                      is_a ? Rows : Cols, is_a ? Cols : Rows>(share, from.get(),
                                                                              stride);
  }
  const Element* const start = sycl::detail::as_uniform(from.get());
  stride = sycl::detail::as_uniform(stride);
  share.assign([&](std::uint32_t row, std::uint32_t column) {
    return start[sycl::detail::matrix_offset<element>(order, row, column, stride)];
  });
}

template <FALX_MATRIX_PARAMETERS, FALX_POINTER_PARAMETERS>
void joint_matrix_store(Group, const FALX_MATRIX& matrix, FALX_POINTER to, std::size_t stride,
                        layout order = Layout) {
  static_assert(std::is_same_v<sycl::detail::stored_as<T>, Element>,
                "the pointer is to another type than the matrix holds");
  const auto& share = share_of(matrix);
  if constexpr (Use == use::accumulator && Rows % 8 == 0 && Cols % 8 == 0) {
    // Each work-item holds pairs of neighbours.
    if (sycl::detail::runs_on_matrix_units() && order == layout::row_major &&
        sycl::detail::has_aligned_lines(to.get(), stride)) {
      share.each_owned([&](std::uint32_t i, std::uint32_t j, std::size_t row, std::size_t column) {
        if (j % 2 == 0)
          __builtin_memcpy(
              __builtin_assume_aligned(&to[row * stride + column], 2 * sizeof(Element)),
              &share.at(i, j), 2 * sizeof(Element));
      });
      return __falx_sub_group_barrier();
    }
  }
  Element* const start = sycl::detail::as_uniform(to.get());
  stride = sycl::detail::as_uniform(stride);
  share.each_owned([&](std::uint32_t i, std::uint32_t j, std::uint32_t row, std::uint32_t column) {
    start[sycl::detail::matrix_offset<Element>(order, row, column, stride)] = share.at(i, j);
  });
  __falx_sub_group_barrier();
}

/// The function may also take the element's row and column.
template <FALX_MATRIX_PARAMETERS, class Function>
void joint_matrix_apply(Group, FALX_MATRIX& matrix, Function&& function) {
  auto& share = share_of(matrix);
  share.each_owned([&](std::uint32_t i, std::uint32_t j, std::size_t row, std::size_t column) {
    if constexpr (std::is_invocable_v<Function&, sycl::detail::stored_as<T>&>)
      function(share.at(i, j));
    else
      function(share.at(i, j), row, column);
  });
  share.refresh_copies();
}

template <FALX_MATRIX_PARAMETERS, class ToT, use ToUse, layout ToLayout>
void joint_matrix_copy(Group, const FALX_MATRIX& from,
                       joint_matrix<Group, ToT, ToUse, Rows, Cols, ToLayout>& to) {
  using element = sycl::detail::stored_as<ToT>;
  const auto& source = share_of(from);
  auto& share = share_of(to);
  share.each_slot([&](std::uint32_t i, std::uint32_t j) {
    if constexpr (Use == use::accumulator && ToUse == use::accumulator) {
      share.at(i, j) = static_cast<element>(source.at(i, j));
    } else {
      // Work-items may want different slots, so all pass on each that one of them could want.
      const std::uint32_t row = share.rows().index_of(i);
      const std::uint32_t column = share.columns().index_of(j);
      sycl::detail::spread rows = share.rows();
      sycl::detail::spread columns = share.columns();
      rows.place = columns.place = 0;
      const std::uint32_t first_row =
          source.rows().slot_of(rows.index_of(i) / source.rows().run * source.rows().run);
      const std::uint32_t first_column = source.columns().slot_of(
          columns.index_of(j) / source.columns().run * source.columns().run);
      rows.place = rows.lanes - 1;
      columns.place = columns.lanes - 1;
      const auto end_of = [](const sycl::detail::spread& axis, std::uint32_t last,
                             std::uint32_t extent) {
        return axis.slots(last < extent ? last + 1 : extent);
      };
      element value(0);
      for (std::uint32_t r = first_row; r < end_of(source.rows(), rows.index_of(i), Rows); ++r)
        for (std::uint32_t c = first_column;
             c < end_of(source.columns(), columns.index_of(j), Cols); ++c) {
          const auto passed = sycl::detail::shuffle(source.at(r, c), source.owner_of(row, column));
          if (share.holds(i, j) && r == source.rows().slot_of(row) &&
              c == source.columns().slot_of(column))
            value = static_cast<element>(passed);
        }
      share.at(i, j) = value;
    }
  });
}

/// The function takes an element of each.
template <FALX_MATRIX_PARAMETERS, class OtherT, class Function>
void joint_matrix_apply(Group, FALX_MATRIX& first,
                        joint_matrix<Group, OtherT, Use, Rows, Cols, Layout>& second,
                        Function&& function) {
  static_assert(Use == use::accumulator || std::is_same_v<T, OtherT>,
                "factors of different types are laid out differently");
  share_of(first).each_owned([&](std::uint32_t i, std::uint32_t j, std::uint32_t, std::uint32_t) {
    function(share_of(first).at(i, j), share_of(second).at(i, j));
  });
  share_of(first).refresh_copies();
  share_of(second).refresh_copies();
}

template <class Group, class Ta, class Tb, class Tc, class Td, std::size_t M, std::size_t K,
          std::size_t N, layout LayoutA, layout LayoutB>
void joint_matrix_mad(Group group, joint_matrix<Group, Td, use::accumulator, M, N>& d,
                      const joint_matrix<Group, Ta, use::a, M, K, LayoutA>& a,
                      const joint_matrix<Group, Tb, use::b, K, N, LayoutB>& b,
                      const joint_matrix<Group, Tc, use::accumulator, M, N>& c) {
  namespace own = sycl::detail;
  using A = std::remove_const_t<Ta>;
  using B = std::remove_const_t<Tb>;
  static_assert(std::is_same_v<A, B> || (own::is_byte<A> && own::is_byte<B>),
                "the factors have different types");
  using sum = own::sum_of<A, own::stored_as<Td>>;
  joint_matrix<Group, sum, use::accumulator, M, N> result;
  matrix::joint_matrix_copy(group, c, result);
  auto& sums = share_of(result);
  if (share_of(a).is_tiled()) {
    if constexpr (own::has_tiles<A>)
      own::multiply_tiles<own::kind_of_tiles<A, B>(), M, N, K>(sums, share_of(a), share_of(b));
  } else {
#pragma unroll
    for (std::uint32_t k = 0; k < K; ++k)
      sums.each_slot([&](std::uint32_t i, std::uint32_t j) {
        sums.at(i, j) += static_cast<sum>(own::as_factor<A>(share_of(a).at(i, k))) *
                         static_cast<sum>(own::as_factor<B>(share_of(b).at(k, j)));
      });
  }
  matrix::joint_matrix_copy(group, result, d);
}

/// A hint that no device needs.
template <std::size_t Rows, std::size_t Cols, class Group, class T, class... Properties>
void joint_matrix_prefetch(Group, T*, std::size_t, layout, Properties...) noexcept {}

#undef FALX_POINTER
#undef FALX_POINTER_PARAMETERS
#undef FALX_MATRIX
#undef FALX_MATRIX_PARAMETERS

} // namespace sycl::ext::oneapi::experimental::matrix

/// Intel's additions are further forms of the same functions.
namespace sycl::ext::intel::experimental::matrix {
using oneapi::experimental::matrix::joint_matrix_apply;
using oneapi::experimental::matrix::joint_matrix_store;
} // namespace sycl::ext::intel::experimental::matrix
