# compare.py builds these again for timing, each with its own compiler and flags.
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(micro_harness STATIC harness.cpp rows.cpp)

falx_benchmark(micro_sycl sycl.cpp)
falx_uses_sycl(micro_sycl)
target_link_libraries(micro_sycl PRIVATE micro_harness)
falx_register_test(micro_results micro_sycl cpu)

falx_benchmark(micro_openmp openmp.cpp)
target_compile_options(micro_openmp PRIVATE -Wno-pass-failed)
target_link_libraries(micro_openmp PRIVATE micro_harness OpenMP::OpenMP_CXX)
