# The test has a few fixed seeds. run_many.py links the same library with as many as are wanted.
falx_room(random_kernels_harness SOURCES compare.cpp host.cpp USES falx_test_support GTest::gtest)
target_include_directories(random_kernels_harness PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_compile_options(random_kernels_harness PRIVATE -O0)
falx_uses_sycl(random_kernels_harness)
set_target_properties(random_kernels_harness PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/lib")

set(kernels "${CMAKE_CURRENT_BINARY_DIR}/kernels.cpp")
# Each of these reaches a case that is rare among the seeds.
set(rare_seeds 272 534 3070)
add_custom_command(OUTPUT "${kernels}" DEPENDS generate.py expressions.py VERBATIM
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/generate.py" "${kernels}" 0 40
          ${rare_seeds})
set_source_files_properties("${kernels}" PROPERTIES COMPILE_OPTIONS "-w;-ffp-contract=off")

falx_test(random_kernels SYCL SOURCES "${kernels}" USES random_kernels_harness)
foreach(lanes 1 32)
  falx_register_test(random_kernels_in_${lanes}_lanes random_kernels)
  set_property(TEST random_kernels_in_${lanes}_lanes APPEND PROPERTY ENVIRONMENT FALX_CPU_LANES=${lanes})
endforeach()
falx_register_test(random_kernels_on_avx2 random_kernels)
set_property(TEST random_kernels_on_avx2 APPEND PROPERTY ENVIRONMENT FALX_CPU_ARCH=x86-64-v3)
