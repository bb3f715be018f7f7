falx_benchmark(graph_sycl sycl.cpp)
falx_uses_sycl(graph_sycl)
target_link_libraries(graph_sycl PRIVATE micro_harness)
