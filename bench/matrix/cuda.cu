// The twin of sycl.cpp, with WMMA: nvcc -O3 -std=c++17 -arch=native cuda.cu
#include "problem.hpp"

#include <mma.h>

#include <string>

using namespace nvcuda::wmma;

__global__ void multiply(const half* a, const half* b, float* c, int n) {
  __shared__ alignas(32) half local_a[tile][depth + padding];
  __shared__ alignas(32) half local_b[depth][tile + padding];
  const int own = threadIdx.x;
  const int top = blockIdx.y * tile;
  const int left = blockIdx.x * tile;
  const int row = own / 64 * 32;
  const int column = own / 32 % 2 * 32;
  fragment<accumulator, 16, 16, 16, float> sums[4];
  for (auto& each : sums) fill_fragment(each, 0);

  for (int start = 0; start < n; start += depth) {
    for (int part = own; part < tile * depth / 8; part += group_size) {
      reinterpret_cast<int4&>(local_a[part / 4][part % 4 * 8]) =
          reinterpret_cast<const int4&>(a[(top + part / 4) * n + start + part % 4 * 8]);
      reinterpret_cast<int4&>(local_b[part / 8][part % 8 * 8]) =
          reinterpret_cast<const int4&>(b[(start + part / 8) * n + left + part % 8 * 8]);
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < depth; k += 16)
#pragma unroll
      for (int block = 0; block < 4; ++block) {
        fragment<matrix_a, 16, 16, 16, half, row_major> x;
        fragment<matrix_b, 16, 16, 16, half, row_major> y;
        load_matrix_sync(x, &local_a[row + block / 2 * 16][k], depth + padding);
        load_matrix_sync(y, &local_b[k][column + block % 2 * 16], tile + padding);
        mma_sync(sums[block], x, y, sums[block]);
      }
    __syncthreads();
  }
#pragma unroll
  for (int block = 0; block < 4; ++block)
    store_matrix_sync(&c[(top + row + block / 2 * 16) * n + left + column + block % 2 * 16],
                      sums[block], n, mem_row_major);
}

int main(int count, char** words) {
  const int n = count > 1 ? std::stoi(words[1]) : 1024;
  std::vector<half> factor(std::size_t(n) * n);
  for (std::size_t i = 0; i < factor.size(); ++i) factor[i] = factor_at(i);
  half* factors[2];
  for (half*& each : factors) {
    cudaMalloc(&each, factor.size() * sizeof(half));
    cudaMemcpy(each, factor.data(), factor.size() * sizeof(half), cudaMemcpyDefault);
  }
  float* c = nullptr;
  cudaMalloc(&c, factor.size() * sizeof(float));
  return report(
      n,
      [&] {
        multiply<<<dim3(n / tile, n / tile), group_size>>>(factors[0], factors[1], c, n);
        cudaDeviceSynchronize();
      },
      [&](std::size_t index) {
        float value = 0;
        cudaMemcpy(&value, c + index, sizeof value, cudaMemcpyDefault);
        return value;
      });
}
