# The test has a few fixed seeds. run_many.py links the same library with as many as are wanted.
falx_room(random_kernels_harness SOURCES compare.cpp host.cpp USES falx_test_support GTest::gtest)
target_include_directories(random_kernels_harness PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_compile_options(random_kernels_harness PRIVATE -O0)
falx_uses_sycl(random_kernels_harness)
set_target_properties(random_kernels_harness PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/lib")

# generate_kernels(NAME LEVEL SEEDS...): adds NAME.cpp to `kernels`.
function(generate_kernels name level)
  set(file "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  add_custom_command(OUTPUT "${file}" VERBATIM
    DEPENDS generate.py kernel.py memory_kernel.py pattern_kernel.py regular_kernel.py expressions.py
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/generate.py" "${file}" ${ARGN})
  set_source_files_properties("${file}" PROPERTIES COMPILE_OPTIONS "-w;-ffp-contract=off;${level}")
  set(kernels ${kernels} "${file}" PARENT_SCOPE)
endfunction()

# Each of the single seeds reaches a case that is rare.
generate_kernels(kernels -O0 general:0-39 general:272 general:534 general:3070 regular:0-19)
# Only optimised code says that accesses of different types do not alias.
generate_kernels(optimised_kernels -O1 memory:0-19 memory:21223)

falx_test(random_kernels SYCL SOURCES ${kernels} USES random_kernels_harness)
foreach(lanes 1 32)
  falx_register_test(random_kernels_in_${lanes}_lanes random_kernels)
  set_property(TEST random_kernels_in_${lanes}_lanes APPEND PROPERTY ENVIRONMENT FALX_CPU_LANES=${lanes})
endforeach()
falx_register_test(random_kernels_on_avx2 random_kernels)
set_property(TEST random_kernels_on_avx2 APPEND PROPERTY ENVIRONMENT FALX_CPU_ARCH=x86-64-v3)

# With nothing cached, so many kernels soon make the launches take drafts.
falx_register_test(drafts_of_random_code random_kernels)
set_property(TEST drafts_of_random_code APPEND PROPERTY
             ENVIRONMENT FALX_CACHE=0 FALX_LOG=jit ONEAPI_DEVICE_SELECTOR=native_cpu:*)
set_tests_properties(drafts_of_random_code PROPERTIES
                     PASS_REGULAR_EXPRESSION ", a draft\\).*\\[  PASSED  \\]" FAIL_REGULAR_EXPRESSION FAILED)

# The CPU runs the IR that a GPU would get, under each kind of plan.
set(plans "coarsen=adjacent:4 unroll=2 ungrouped" "coarsen=strided:2 group-band=2" "coarsen=groups:2 unroll=8"
          "coarsen=items:2 group-band=3 swizzle" "coarsen=rows:2 ungrouped block=32,2 alternate"
          "coarsen=packed:4")
foreach(plan IN LISTS plans)
  string(REGEX MATCH "=([a-z]+):" found "${plan}")
  set(name random_kernels_in_${CMAKE_MATCH_1}_grids)
  falx_register_test(${name} random_kernels)
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT FALX_CPU_GRID=1 "FALX_PLAN=${plan}"
               ONEAPI_DEVICE_SELECTOR=native_cpu:*)
endforeach()

set(kernels "")
generate_kernels(kernels_of_patterns -O0 pattern:0-49 pattern:1186)
falx_test(random_patterns SYCL SOURCES ${kernels} USES random_kernels_harness)
set_property(TEST random_patterns APPEND PROPERTY ENVIRONMENT ONEAPI_DEVICE_SELECTOR=native_cpu:*)
foreach(program random_kernels random_patterns)
  falx_register_test(${program}_under_plans ${program})
  set_property(TEST ${program}_under_plans APPEND PROPERTY ENVIRONMENT FALX_TEST_PLANS=1
               FALX_COMPILE_THREADS=0 ONEAPI_DEVICE_SELECTOR=native_cpu:*)
endforeach()
