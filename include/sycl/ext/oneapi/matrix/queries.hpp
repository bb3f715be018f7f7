// The shapes and types of joint_matrix that a device takes. In Falx every device takes the same.
#pragma once

#include <sycl/device.hpp>
#include <sycl/ext/oneapi/matrix/matrix.hpp>

namespace sycl::ext::oneapi::experimental {
namespace matrix {

enum class matrix_type {
  bf16,
  fp16,
  tf32,
  fp32,
  fp64,
  sint8,
  sint16,
  sint32,
  sint64,
  uint8,
  uint16,
  uint32,
  uint64
};

struct combination {
  std::size_t max_msize;
  std::size_t max_nsize;
  std::size_t max_ksize;
  std::size_t msize;
  std::size_t nsize;
  std::size_t ksize;
  matrix_type atype;
  matrix_type btype;
  matrix_type ctype;
  matrix_type dtype;
};

/// Without sizes, it gives a shape that fills the tiles of matrix units.
template <architecture, class Ta, class Tb, class Tc, class Td = Tc, std::size_t Rows = 0,
          std::size_t Cols = 0, std::size_t Depth = 0>
struct matrix_params {
  static constexpr std::size_t M = Rows != 0 ? Rows : 16;
  static constexpr std::size_t N = Cols != 0 ? Cols : 16;
  static constexpr std::size_t K = Depth != 0 ? Depth : 32 / sizeof(sycl::detail::stored_as<Ta>);

  template <class Group, layout Layout>
  using joint_matrix_a = joint_matrix<Group, Ta, use::a, M, K, Layout>;
  template <class Group, layout Layout>
  using joint_matrix_b = joint_matrix<Group, Tb, use::b, K, N, Layout>;
  template <class Group> using joint_matrix_c = joint_matrix<Group, Tc, use::accumulator, M, N>;
  template <class Group> using joint_matrix_d = joint_matrix<Group, Td, use::accumulator, M, N>;
};

} // namespace matrix

namespace info::device {
struct matrix_combinations {
  using return_type = std::vector<matrix::combination>;
};
} // namespace info::device

} // namespace sycl::ext::oneapi::experimental
