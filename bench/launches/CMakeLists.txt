falx_benchmark(launches_sycl sycl.cpp)
falx_uses_sycl(launches_sycl)
target_link_libraries(launches_sycl PRIVATE micro_harness)
