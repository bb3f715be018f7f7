// Calls cuBLAS on a queue's own stream, in order with the kernels before and after it.
//
//   falx++ -O2 -isystem /usr/local/cuda/include cublas_interop.cpp -L/usr/local/cuda/lib64 -lcublas
#include <cublas_v2.h>
#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  constexpr sycl::backend cuda = sycl::backend::cuda;
  const auto is_cuda = [](const sycl::device& device) {
    return device.get_backend() == cuda ? 1 : 0;
  };
  sycl::queue queue{is_cuda, sycl::property::queue::in_order{}};
  if (queue.get_backend() != cuda) {
    std::puts("skipped: there is no CUDA device");
    return 0;
  }

  constexpr int n = 1024;
  float* a = sycl::malloc_device<float>(n * n, queue);
  float* square = sycl::malloc_device<float>(n * n, queue);
  int* right = sycl::malloc_host<int>(1, queue);
  *right = 0;
  cublasHandle_t blas = nullptr;

  queue.parallel_for(n * n, [=](sycl::id<1> i) { a[i] = 2; });
  queue.submit([&](sycl::handler& handler) {
    // Unlike a host task, this only adds work to the stream: nothing waits for anything.
    handler.ext_codeplay_enqueue_native_command([=, &blas](sycl::interop_handle native) {
      const float one = 1, zero = 0;
      if (cublasCreate(&blas) != CUBLAS_STATUS_SUCCESS ||
          cublasSetStream(blas, native.get_native_queue<cuda>()) != CUBLAS_STATUS_SUCCESS ||
          cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, a, n, &zero, square,
                      n) != CUBLAS_STATUS_SUCCESS)
        throw sycl::exception(sycl::errc::runtime, "cuBLAS failed");
    });
  });
  queue.parallel_for(sycl::range<1>(n * n), sycl::reduction(right, sycl::plus<>()),
                     [=](sycl::id<1> i, auto& count) { count += square[i] == 4 * n; });
  queue.wait_and_throw();

  std::printf("%d of %d elements are right\n", *right, n * n);
  cublasDestroy(blas);
  sycl::free(a, queue);
  sycl::free(square, queue);
  sycl::free(right, queue);
}
