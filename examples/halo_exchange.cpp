// Heat spreads through a plate whose rows are shared out among MPI ranks. After each step a rank
// swaps its outer rows with its neighbours.
//
//   FALX_DEVICE_PER_RANK=1 mpirun -np 4 ./halo_exchange
#include <mpi.h>
#include <sycl/sycl.hpp>

#include <cstdint>
#include <cstdio>
#include <utility>
#include <vector>

constexpr int height = 201, width = 256, steps = 100;

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > height) MPI_Abort(MPI_COMM_WORLD, 1);
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  const int first_row = height * rank / ranks;
  const int rows = height * (rank + 1) / ranks - first_row;

  // Rows 1 to `rows` are this rank's own; rows 0 and rows + 1 are copies of its neighbours'.
  sycl::queue queue{sycl::property::queue::in_order{}};
  const std::size_t cells = (rows + 2) * width;
  float* now = sycl::malloc_device<float>(cells, queue);
  float* next = sycl::malloc_device<float>(cells, queue);
  float* staged = sycl::malloc_host<float>(width, queue);
  queue.fill(now, 0.0F, cells);
  queue.fill(next, 0.0F, cells);
  queue.parallel_for(sycl::range<2>(rows, width), [=](sycl::id<2> at) {
    const int row = at[0], column = at[1];
    now[(row + 1) * width + column] = (first_row + row) % 40 < 3 && column % 50 == 25 ? 100 : 0;
  });

  const auto pass_row = [&](int from, int to_rank, int into, int from_rank) {
    queue.copy(now + from * width, staged, width).wait();
    MPI_Sendrecv_replace(staged, width, MPI_FLOAT, to_rank, 0, from_rank, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    if (from_rank != MPI_PROC_NULL) queue.copy(staged, now + into * width, width);
  };
  for (int step = 0; step < steps; ++step) {
    pass_row(1, above, rows + 1, below);
    pass_row(rows, below, 0, above);
    queue.parallel_for(sycl::range<2>(rows, width - 2), [=](sycl::id<2> at) {
      const std::size_t i = (at[0] + 1) * width + at[1] + 1;
      next[i] = 0.25F * (now[i - width] + now[i + width] + now[i - 1] + now[i + 1]);
    });
    std::swap(now, next);
  }

  // A sum of whole numbers, which does not depend on how the rows were shared out.
  std::vector<float> plate(rows * width);
  queue.copy(now + width, plate.data(), plate.size()).wait();
  std::uint64_t own = 0, checksum = 0;
  for (std::size_t i = 0; i < plate.size(); ++i)
    own += sycl::bit_cast<std::uint32_t>(plate[i]) * (first_row * width + i + 1);
  MPI_Reduce(&own, &checksum, 1, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) std::printf("checksum %lx\n", checksum);

  for (float* memory : {now, next, staged}) sycl::free(memory, queue);
  MPI_Finalize();
}
