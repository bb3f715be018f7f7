falx_benchmark(images_sycl sycl.cpp)
falx_uses_sycl(images_sycl)
