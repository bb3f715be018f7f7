falx_benchmark(matrix_sycl sycl.cpp)
falx_uses_sycl(matrix_sycl)
