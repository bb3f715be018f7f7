// Multiplies two matrices of halves in tiles of 16 by 16. Each sub-group sums one tile of the
// result, on tensor cores where the GPU has them.
#include <sycl/sycl.hpp>

#include <cstdio>

using namespace sycl::ext::oneapi::experimental::matrix;
using sycl::half;

int main() {
  constexpr std::size_t n = 64, tile = 16, lanes = 32;
  sycl::queue queue{sycl::property::queue::in_order{}};
  half* a = sycl::malloc_device<half>(n * n, queue);
  half* b = sycl::malloc_device<half>(n * n, queue);
  float* c = sycl::malloc_host<float>(n * n, queue);
  queue.parallel_for(n * n, [=](std::size_t i) {
    a[i] = static_cast<int>(i / n);
    b[i] = static_cast<int>(i % n);
  });

  const sycl::nd_range<2> tiles({n / tile, n / tile * lanes}, {1, lanes});
  queue.parallel_for(tiles, [=](sycl::nd_item<2> item) [[sycl::reqd_sub_group_size(lanes)]] {
    const sycl::sub_group group = item.get_sub_group();
    const std::size_t row = item.get_group(0) * tile, column = item.get_group(1) * tile;
    joint_matrix<sycl::sub_group, half, use::a, tile, tile, layout::row_major> x;
    joint_matrix<sycl::sub_group, half, use::b, tile, tile, layout::row_major> y;
    joint_matrix<sycl::sub_group, float, use::accumulator, tile, tile> sum;
    joint_matrix_fill(group, sum, 0);
    for (std::size_t k = 0; k < n; k += tile) {
      joint_matrix_load(group, x, sycl::raw_global_ptr<half>(a + row * n + k), n);
      joint_matrix_load(group, y, sycl::raw_global_ptr<half>(b + k * n + column), n);
      joint_matrix_mad(group, sum, x, y, sum);
    }
    joint_matrix_store(group, sum, sycl::raw_global_ptr<float>(c + row * n + column), n,
                       layout::row_major);
  });
  queue.wait();

  std::size_t wrong = 0;
  for (std::size_t row = 0; row < n; ++row)
    for (std::size_t column = 0; column < n; ++column)
      wrong += c[row * n + column] != static_cast<float>(row * column * n);
  std::printf("%zu wrong\n", wrong);
  for (void* memory : std::initializer_list<void*>{a, b, c}) sycl::free(memory, queue);
}
