// matrix_sycl SIZE, where the size is a multiple of 64.
#include "problem.hpp"

#include <sycl/sycl.hpp>

#include <string>

using namespace sycl::ext::oneapi::experimental::matrix;
using sycl::half;

void copy_eight(void* to, const void* from) {
  *static_cast<sycl::int4*>(to) = *static_cast<const sycl::int4*>(from);
}

int main(int count, char** words) try {
  const int n = count > 1 ? std::stoi(words[1]) : 1024;
  const std::size_t cells = std::size_t(n) * n;
  sycl::queue queue(sycl::property::queue::in_order{});
  half* a = sycl::malloc_device<half>(cells, queue);
  half* b = sycl::malloc_device<half>(cells, queue);
  float* c = sycl::malloc_device<float>(cells, queue);
  queue.parallel_for(cells, [=](std::size_t i) { a[i] = b[i] = factor_at(i); });

  const auto kernel = [=](sycl::nd_item<2> item) [[sycl::reqd_sub_group_size(32)]] {
    struct alignas(16) tiles {
      half a[tile][depth + padding];
      half b[depth][tile + padding];
    };
    tiles& local = *sycl::ext::oneapi::group_local_memory_for_overwrite<tiles>(item.get_group());
    const sycl::sub_group warp = item.get_sub_group();
    const int own = int(item.get_local_id(1));
    const int top = int(item.get_group(0)) * tile;
    const int left = int(item.get_group(1)) * tile;
    const int row = own / 64 * 32;
    const int column = own / 32 % 2 * 32;
    joint_matrix<sycl::sub_group, float, use::accumulator, 16, 16> sums[4];
    for (auto& each : sums) joint_matrix_fill(warp, each, 0);

    for (int start = 0; start < n; start += depth) {
      for (int part = own; part < tile * depth / 8; part += group_size) {
        copy_eight(&local.a[part / 4][part % 4 * 8],
                   &a[(top + part / 4) * n + start + part % 4 * 8]);
        copy_eight(&local.b[part / 8][part % 8 * 8],
                   &b[(start + part / 8) * n + left + part % 8 * 8]);
      }
      sycl::group_barrier(item.get_group());
#pragma unroll
      for (int k = 0; k < depth; k += 16)
#pragma unroll
        for (int block = 0; block < 4; ++block) {
          joint_matrix<sycl::sub_group, half, use::a, 16, 16, layout::row_major> x;
          joint_matrix<sycl::sub_group, half, use::b, 16, 16, layout::row_major> y;
          joint_matrix_load(warp, x, sycl::raw_local_ptr<half>(&local.a[row + block / 2 * 16][k]),
                            depth + padding);
          joint_matrix_load(warp, y,
                            sycl::raw_local_ptr<half>(&local.b[k][column + block % 2 * 16]),
                            tile + padding);
          joint_matrix_mad(warp, sums[block], x, y, sums[block]);
        }
      sycl::group_barrier(item.get_group());
    }
#pragma unroll
    for (int block = 0; block < 4; ++block)
      joint_matrix_store(warp, sums[block],
                         sycl::raw_global_ptr<float>(
                             &c[(top + row + block / 2 * 16) * n + left + column + block % 2 * 16]),
                         n, layout::row_major);
  };

  const std::size_t groups = n / tile;
  const sycl::nd_range<2> space({groups, groups * group_size}, {1, group_size});
  return report(
      n, [&] { queue.parallel_for(space, kernel).wait(); },
      [&](std::size_t index) {
        float value = 0;
        queue.copy(c + index, &value, 1).wait();
        return value;
      });
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
