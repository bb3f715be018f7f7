falx_benchmark(maths_sycl sycl.cpp)
falx_uses_sycl(maths_sycl)
target_link_libraries(maths_sycl PRIVATE falx_maths)
