// The micro-benchmarks in CUDA: the algorithms and sizes of the SYCL program, on one stream.
#include "rows.hpp"

#include <cuda_runtime.h>

#include <cstdio>
#include <stdexcept>
#include <string>

#define CHECK(call) micro::check(call, #call)

namespace micro {
namespace {

cudaStream_t lane;
cudaDeviceProp card;

void check(cudaError_t result, const char* call) {
  if (result != cudaSuccess)
    throw std::runtime_error(std::string(call) + ": " + cudaGetErrorString(result));
}

void finish() {
  CHECK(cudaGetLastError());
  CHECK(cudaStreamSynchronize(lane));
}

/// Times `launch()` and the wait for it.
template <class Launch> timing timed_on_stream(const Launch& launch, std::size_t most = 31) {
  return timed(
      [&] {
        launch();
        finish();
      },
      most);
}

template <class T> class device_array {
public:
  explicit device_array(std::size_t count) : count_(count) {
    CHECK(cudaMalloc(&data_, count * sizeof(T)));
    clear();
    finish();
  }
  device_array(const device_array&) = delete;
  ~device_array() { cudaFree(data_); }

  T* data() const { return data_; }
  void clear() const { CHECK(cudaMemsetAsync(data_, 0, count_ * sizeof(T), lane)); }
  std::vector<T> to_host() const {
    std::vector<T> copy(count_);
    CHECK(cudaMemcpyAsync(copy.data(), data_, count_ * sizeof(T), cudaMemcpyDeviceToHost, lane));
    finish();
    return copy;
  }

private:
  std::size_t count_;
  T* data_ = nullptr;
};

struct maths {
  __device__ static float abs(float x) { return fabsf(x); }
  __device__ static float exp(float x) { return expf(x); }
  __device__ static float log(float x) { return logf(x); }
  __device__ static float sqrt(float x) { return sqrtf(x); }
  __device__ static float rsqrt(float x) { return rsqrtf(x); }
};

__device__ u32 thread() { return blockIdx.x * group_size + threadIdx.x; }

__global__ void do_nothing() {}
__global__ void answer(int* out) { *out = 42; }
__global__ void add_one(int* counts) { counts[threadIdx.x] += 1; }
__global__ void fill_bodies(body* bodies) { bodies[thread()] = body_at(thread()); }
__global__ void fill_scrambled(u32* values) { values[thread()] = scramble(thread()); }

__global__ void fill_streams(double* b, double* c) {
  b[thread()] = stream_b(thread());
  c[thread()] = stream_c(thread());
}

__global__ void fill_matrices(float* a, float* b) {
  a[thread()] = matrix_a(thread());
  b[thread()] = matrix_b(thread());
}

__global__ void triad(double* __restrict__ a, const double* __restrict__ b,
                      const double* __restrict__ c) {
  const u32 i = thread();
  a[i] = b[i] + 0.5 * c[i];
}

__device__ double warp_sum(double sum) {
  for (int width = 16; width > 0; width /= 2) sum += __shfl_down_sync(~0U, sum, width);
  return sum;
}

__global__ void dot(const double* __restrict__ b, const double* __restrict__ c, double* total,
                    u32 n) {
  __shared__ double partial[group_size / 32];
  double sum = 0;
#pragma unroll 4
  for (u32 i = thread(); i < n; i += gridDim.x * group_size) sum += b[i] * c[i];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  sum = warp_sum(threadIdx.x < group_size / 32 ? partial[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void multiply(const float* __restrict__ a, const float* __restrict__ b,
                         float* __restrict__ c, int n) {
  __shared__ float tile_a[tile][tile], tile_b[tile][tile];
  const int y = threadIdx.y, x = threadIdx.x;
  const int row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (int first = 0; first < n; first += tile) {
    tile_a[y][x] = a[row * n + first + x];
    tile_b[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += tile_a[y][k] * tile_b[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void accelerate(const body* __restrict__ bodies, body* __restrict__ out, int n) {
  out[thread()] = attraction<maths>(bodies, n, thread());
}

__global__ void price(float* __restrict__ call, float* __restrict__ put) {
  price_option<maths>(thread(), call[thread()], put[thread()]);
}

__global__ void draw(int* out, int n, float step, int limit) {
  const int x = blockIdx.x * tile + threadIdx.x, y = blockIdx.y * tile + threadIdx.y;
  out[y * n + x] = escape_time(x, y, step, limit);
}

__global__ void reduce_groups(const u32* __restrict__ in, u32* __restrict__ out) {
  __shared__ u32 partial[group_size];
  const int self = threadIdx.x;
  partial[self] = in[thread()];
  for (int width = group_size / 2; width > 0; width /= 2) {
    __syncthreads();
    if (self < width) partial[self] += partial[self + width];
  }
  if (self == 0) out[blockIdx.x] = partial[0];
}

__global__ void count_together(const u32* __restrict__ in, u32* bins) {
  atomicAdd(&bins[in[thread()] % bin_count], 1U);
}

__global__ void count_in_groups(const u32* __restrict__ in, u32* bins) {
  __shared__ u32 own_bins[bin_count];
  const int self = threadIdx.x;
  const u32* mine = in + std::size_t(blockIdx.x) * (group_size * values_per_item) + self;
  own_bins[self] = 0;
  __syncthreads();
  for (int k = 0; k < values_per_item; ++k)
    atomicAdd(&own_bins[mine[k * group_size] % bin_count], 1U);
  __syncthreads();
  atomicAdd(&bins[self], own_bins[self]);
}

/// Launches one thread for each of `count` items.
template <class... Parameters, class... Arguments>
void for_each(std::size_t count, void (*kernel)(Parameters...), Arguments... arguments) {
  kernel<<<count / group_size, group_size, 0, lane>>>(arguments...);
}

/// Launches one thread for each element of a square.
template <class... Parameters, class... Arguments>
void for_square(int side, void (*kernel)(Parameters...), Arguments... arguments) {
  kernel<<<dim3(side / tile, side / tile), dim3(tile, tile), 0, lane>>>(arguments...);
}

void first_kernel(bool, void (*done)(int)) {
  int* out = nullptr;
  int result = 0;
  CHECK(cudaMalloc(&out, sizeof result));
  answer<<<1, 1>>>(out);
  CHECK(cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost));
  done(result);
}

void start(bool gpu) {
  if (!gpu) throw std::runtime_error("the CUDA program runs on a GPU only");
  CHECK(cudaGetDeviceProperties(&card, 0));
  CHECK(cudaStreamCreateWithFlags(&lane, cudaStreamNonBlocking));
  std::printf("# %s\n", card.name);
}

void launches(const sizes&) {
  report_latency("roundtrip", 1, timed_on_stream([] { do_nothing<<<1, 1, 0, lane>>>(); }, 5001),
                 true);
  // CUDA has no buffers: its way to order a chain of kernels is one stream, in both rows.
  for (const char* row : {"tiny_inorder", "tiny_buffer"}) {
    const device_array<int> counts(tiny_items);
    const timing time = timed_on_stream([&] {
      for (int launch = 0; launch < tiny_launches; ++launch)
        add_one<<<1, tiny_items, 0, lane>>>(counts.data());
    });
    report_tiny(row, time, counts.to_host().data());
  }
}

void stream(const sizes& size) {
  const std::size_t n = size.stream;
  const device_array<double> a(n), b(n), c(n), total(1);
  for_each(n, fill_streams, b.data(), c.data());
  timing time = timed_on_stream([&] { for_each(n, triad, a.data(), b.data(), c.data()); });
  report_triad(size, time, a.to_host().data());

  int resident = 0;
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, dot, group_size, 0));
  time = timed_on_stream([&] {
    total.clear();
    for_each(card.multiProcessorCount * resident * group_size, dot, b.data(), c.data(),
             total.data(), n);
  });
  report_dot(size, time, total.to_host()[0]);
}

void matmul(const sizes& size) {
  const std::size_t count = std::size_t(size.matrix) * size.matrix;
  const device_array<float> a(count), b(count), c(count);
  for_each(count, fill_matrices, a.data(), b.data());
  const timing time = timed_on_stream(
      [&] { for_square(size.matrix, multiply, a.data(), b.data(), c.data(), size.matrix); });
  report_matmul(size, time, c.to_host().data());
}

void nbody(const sizes& size) {
  const int n = size.bodies;
  const device_array<body> bodies(n), out(n);
  for_each(n, fill_bodies, bodies.data());
  const timing time =
      timed_on_stream([&] { for_each(n, accelerate, bodies.data(), out.data(), n); });
  report_nbody(size, time, out.to_host().data());
}

void blackscholes(const sizes& size) {
  const device_array<float> calls(size.options), puts(size.options);
  const timing time =
      timed_on_stream([&] { for_each(size.options, price, calls.data(), puts.data()); });
  report_options(size, time, calls.to_host().data(), puts.to_host().data());
}

void mandelbrot(const sizes& size) {
  const int n = size.pixels;
  const device_array<int> image(std::size_t(n) * n);
  const timing time =
      timed_on_stream([&] { for_square(n, draw, image.data(), n, 2.5F / n, size.iterations); });
  report_mandelbrot(size, time, image.to_host().data());
}

void tree_reduce(const sizes& size) {
  const device_array<u32> values(size.tree), sums(size.tree / group_size);
  for_each(size.tree, fill_scrambled, values.data());
  const timing time =
      timed_on_stream([&] { for_each(size.tree, reduce_groups, values.data(), sums.data()); });
  report_tree(size, time, sums.to_host().data());
}

void histogram(const sizes& size) {
  const std::size_t n = size.histogram;
  const device_array<u32> values(n), bins(bin_count);
  for_each(n, fill_scrambled, values.data());
  const auto row = [&](const char* name, std::size_t threads, auto kernel) {
    const timing time = timed_on_stream([&] {
      bins.clear();
      for_each(threads, kernel, values.data(), bins.data());
    });
    report_histogram(name, size, time, bins.to_host().data());
  };
  row("hist_global", n, count_together);
  row("hist_local", n / values_per_item, count_in_groups);
}

} // namespace
} // namespace micro

int main(int argc, char** argv) {
  using namespace micro;
  return run(argc, argv, {first_kernel, start, MICRO_GROUPS});
}
