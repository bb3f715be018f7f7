# falx_example(NAME EXPECTED [LIBRARY...]): builds NAME.cpp, and tests that its output matches the
# expression.
function(falx_example name expected)
  add_executable(${name} ${name}.cpp)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples" BUILD_RPATH_USE_ORIGIN ON)
  falx_uses_sycl(${name})
  target_link_libraries(${name} PRIVATE ${ARGN})
  falx_register_test(example_${name} ${name})
  set_tests_properties(example_${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${expected}" SKIP_REGULAR_EXPRESSION "^skipped: ")
endfunction()

# falx_skipped_example(NAME REASON)
function(falx_skipped_example name reason)
  add_test(NAME example_${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
  set_tests_properties(example_${name} PROPERTIES SKIP_REGULAR_EXPRESSION "^skipped: ")
endfunction()

falx_example(vector_add "^21 \\+ 21 = 42 on ")
falx_example(monte_carlo_pi "^pi is about 3\\.14\n")
falx_example(transpose "^0 wrong")
falx_example(heat "^mean temperature 0\\.41 on ")
falx_example(reduction "^sum 499500000, greatest 999\n")
falx_example(replay "settles at 2\n")
falx_example(gemm " = 1536\n" falx_maths)
falx_example(joint_matrix "^0 wrong")

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  falx_example(halo_exchange "^checksum [0-9a-f]+\n" MPI::MPI_CXX)
  falx_register_test(example_halo_exchange_on_ranks "${PROJECT_SOURCE_DIR}/tests/mpi/same_on_any_ranks.sh"
                     "${MPIEXEC_EXECUTABLE}" $<TARGET_FILE:halo_exchange>)
else()
  falx_skipped_example(halo_exchange "MPI is not installed")
endif()

find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cublas)
  falx_example(cublas_interop "^1048576 of 1048576 " CUDA::cublas)
else()
  falx_skipped_example(cublas_interop "cuBLAS is not installed")
endif()
