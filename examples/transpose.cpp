// Transposes a matrix through local memory, so that both the reads and the writes run along rows,
// and times the kernel on the device.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <numeric>

int main() {
  constexpr std::size_t n = 1024, tile = 16;
  sycl::queue queue{sycl::property::queue::enable_profiling{}};
  sycl::buffer<int, 2> matrix({n, n}), transposed({n, n});
  {
    const sycl::host_accessor values(matrix);
    std::iota(values.begin(), values.end(), 0);
  }

  const sycl::event done = queue.submit([&](sycl::handler& handler) {
    const sycl::accessor in(matrix, handler, sycl::read_only);
    const sycl::accessor out(transposed, handler, sycl::write_only, sycl::no_init);
    // The spare column puts the elements of a column in different banks of a GPU's local memory.
    const sycl::local_accessor<int, 2> staged({tile, tile + 1}, handler);
    handler.parallel_for(sycl::nd_range<2>({n, n}, {tile, tile}), [=](sycl::nd_item<2> item) {
      const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
      staged[y][x] = in[item.get_global_id()];
      sycl::group_barrier(item.get_group());
      out[item.get_group(1) * tile + y][item.get_group(0) * tile + x] = staged[x][y];
    });
  });

  const sycl::host_accessor result(transposed, sycl::read_only);
  std::size_t wrong = 0;
  for (std::size_t row = 0; row < n; ++row)
    for (std::size_t column = 0; column < n; ++column)
      wrong += result[row][column] != static_cast<int>(column * n + row);

  namespace stamp = sycl::info::event_profiling;
  const auto nanoseconds = done.get_profiling_info<stamp::command_end>() -
                           done.get_profiling_info<stamp::command_start>();
  std::printf("%zu wrong, in %.3f ms\n", wrong, 1e-6 * nanoseconds);
}
