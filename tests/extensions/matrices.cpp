// The values are small integers, so every type and order of summing gives the exact product.
#include "harness/every_device.hpp"

#include <cstdlib>

namespace {

namespace mx = sycl::ext::oneapi::experimental::matrix;
using mx::layout;
using mx::use;

#ifdef __falx_has_matrix_units
constexpr bool is_emulated = true;
#else
constexpr bool is_emulated = false;
#endif

int a_at(int row, int k) { return (row * 7 + k * 3) % 5; }
int b_at(int k, int column) { return (k * 5 + column * 11 + k * column) % 4; }

template <class T> auto anywhere(T* pointer) { return sycl::raw_generic_ptr<T>(pointer); }

class matrices : public falx::test::on_device {
protected:
  /// D = (A + 1) * B + row, with A and B in global or local memory. `Padding` misaligns their
  /// lines.
  template <class T, class Sum, int M, int N, int K, layout LayoutA = layout::row_major,
            layout LayoutB = layout::row_major, bool IsLocal = false, int Padding = 0>
  void check_product(std::size_t group_size = 32) {
    using element = sycl::detail::stored_as<T>;
    constexpr int stride = 128 + Padding;
    constexpr int size = 40 * stride;
    element* factors = shared<element>(2 * size);
    Sum* out = shared<Sum>(M * N);
    for (int k = 0; k < K; ++k) {
      for (int i = 0; i < M; ++i)
        factors[LayoutA == layout::row_major ? i * stride + k : k * stride + i] = float(a_at(i, k));
      for (int j = 0; j < N; ++j)
        factors[size + (LayoutB == layout::row_major   ? k * stride + j
                        : LayoutB == layout::col_major ? j * stride + k
                                                       : k / 2 * stride + 2 * j + k % 2)] =
            float(b_at(k, j));
    }
    queue.submit([&](sycl::handler& group) {
      const sycl::local_accessor<element> copy(IsLocal ? 2 * size : 1, group);
      group.parallel_for(sycl::nd_range<1>(group_size, group_size),
                         [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(32)]] {
                           const sycl::sub_group lanes = item.get_sub_group();
                           for (std::size_t i = item.get_local_id(0); IsLocal && i < 2UL * size;
                                i += item.get_local_range(0))
                             copy[i] = factors[i];
                           sycl::group_barrier(item.get_group());
                           element* from = IsLocal ? &copy[0] : factors;
                           mx::joint_matrix<sycl::sub_group, T, use::a, M, K, LayoutA> a;
                           mx::joint_matrix<sycl::sub_group, T, use::b, K, N, LayoutB> b;
                           mx::joint_matrix<sycl::sub_group, Sum, use::accumulator, M, N> sums;
                           mx::joint_matrix_load(lanes, a, anywhere(from), stride);
                           mx::joint_matrix_load(lanes, b, anywhere(from + size), stride);
                           mx::joint_matrix_apply(lanes, a, [](element& x) { x += 1; });
                           mx::joint_matrix_fill(lanes, sums, 0);
                           mx::joint_matrix_apply(
                               lanes, sums,
                               [](Sum& x, std::size_t row, std::size_t) { x += int(row); });
                           mx::joint_matrix_mad(lanes, sums, a, b, sums);
                           mx::joint_matrix_store(lanes, sums, anywhere(out), N, layout::row_major);
                         });
    });
    queue.wait();
    for (int i = 0; i < M; ++i)
      for (int j = 0; j < N; ++j) {
        int wanted = i;
        for (int k = 0; k < K; ++k) wanted += (a_at(i, k) + 1) * b_at(k, j);
        ASSERT_EQ(int(out[i * N + j]), wanted)
            << M << 'x' << N << 'x' << K << " at " << i << ',' << j;
      }
  }
};
INSTANTIATE_TEST_SUITE_P(on, matrices,
                         testing::Range<std::size_t>(0, sycl::device::get_devices().size()),
                         falx::test::device_label);

using sycl::ext::oneapi::bfloat16;

TEST_P(matrices, of_each_type_multiply) {
  check_product<bfloat16, float, 16, 16, 16>();
  check_product<mx::precision::tf32, float, 16, 16, 8>();
  check_product<std::int8_t, int, 8, 16, 32>();
  check_product<std::uint8_t, int, 16, 8, 16, layout::col_major, layout::col_major>();
  check_product<float, float, 8, 8, 4>();
  if (device.has(sycl::aspect::fp64)) check_product<double, double, 8, 8, 4>();
  if (device.has(sycl::aspect::fp16)) check_product<sycl::half, sycl::half, 32, 8, 16>();
}

TEST_P(matrices, load_from_each_layout_and_memory) {
  check_product<bfloat16, float, 16, 16, 16, layout::col_major, layout::col_major>();
  check_product<bfloat16, float, 16, 16, 16, layout::row_major, layout::row_major, true>();
  check_product<bfloat16, float, 16, 16, 16, layout::col_major, layout::col_major, true>();
  check_product<bfloat16, float, 16, 16, 16, layout::row_major, layout::row_major, false, 1>();
  check_product<bfloat16, float, 8, 16, 16, layout::row_major, layout::ext_intel_packed>();
}

TEST_P(matrices, take_any_shape_and_size_of_sub_group) {
  check_product<bfloat16, float, 5, 11, 7>();
  if (device.is_cpu() && !is_emulated && !std::getenv("FALX_CPU_GRID"))
    for (const std::size_t group_size : {16, 6})
      check_product<bfloat16, float, 5, 11, 7>(group_size);
}

TEST_P(matrices, change_their_use_and_apply_once_to_each_element) {
  float* values = shared<float>(2 * 12 * 10);
  int* calls = shared<int>();
  for (int i = 0; i < 120; ++i) values[i] = float(i);
  queue
      .parallel_for(
          sycl::nd_range<1>(32, 32),
          [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(32)]] {
            const sycl::sub_group lanes = item.get_sub_group();
            mx::joint_matrix<sycl::sub_group, float, use::accumulator, 12, 10> sums;
            mx::joint_matrix<sycl::sub_group, bfloat16, use::b, 12, 10, layout::row_major> b;
            mx::joint_matrix_load(lanes, sums, anywhere(values), 10, layout::row_major);
            mx::joint_matrix_copy(lanes, sums, b);
            int own = 0;
            mx::joint_matrix_apply(lanes, b, [&](bfloat16& x) { ++own, x = -x; });
            mx::joint_matrix_copy(lanes, b, sums);
            mx::joint_matrix_store(lanes, sums, anywhere(values + 120), 12, layout::col_major);
            *calls = sycl::reduce_over_group(lanes, own, sycl::plus<>());
          })
      .wait();
  EXPECT_EQ(*calls, 120);
  for (int i = 0; i < 120; ++i) ASSERT_EQ(values[120 + i % 10 * 12 + i / 10], float(-i));
  EXPECT_FALSE(device.get_info<sycl::ext::oneapi::experimental::info::device::matrix_combinations>()
                   .empty());
}

} // namespace
