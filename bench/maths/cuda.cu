// The twin of sycl.cpp, which calls the libraries itself: nvcc -O3 cuda.cu -lcublas -lcufft
#include "timing.hpp"

#include <cublas_v2.h>
#include <cufft.h>

int main() {
  const auto wait = [] { cudaDeviceSynchronize(); };
  const auto zeros = [](std::size_t count) {
    float* memory = nullptr;
    cudaMalloc(&memory, count * sizeof(float));
    cudaMemset(memory, 0, count * sizeof(float));
    return memory;
  };
  cudaStream_t stream;
  cudaStreamCreate(&stream);

  constexpr int n = gemm_side, side = fft_side;
  float *a = zeros(n * n), *b = zeros(n * n), *c = zeros(n * n);
  const float one = 1, zero = 0;
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasSetStream(blas, stream);
  report(
      "gemm",
      [&] { cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, b, n, &zero, c, n); },
      wait);

  auto* cube = reinterpret_cast<cufftComplex*>(zeros(2 * side * side * side));
  cufftHandle plan;
  cufftPlan3d(&plan, side, side, side, CUFFT_C2C);
  cufftSetStream(plan, stream);
  report("fft", [&] { cufftExecC2C(plan, cube, cube, CUFFT_FORWARD); }, wait);
  return cudaGetLastError() != cudaSuccess;
}
