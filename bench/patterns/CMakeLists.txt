falx_benchmark(patterns_sycl sycl.cpp)
falx_uses_sycl(patterns_sycl)
target_link_libraries(patterns_sycl PRIVATE micro_harness)
