add_library(fake_icd MODULE fake_icd.c)
set_target_properties(fake_icd PROPERTIES C_STANDARD 23
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/lib")

falx_test(backends_test SYCL SOURCES awkward_test.cpp drivers_test.cpp USES falx_ur_api)
add_dependencies(backends_test fake_icd)

falx_test(opencl_interop_test SYCL SOURCES opencl_interop_test.cpp USES OpenCL)

if(FALX_HAS_LEVEL_ZERO)
  falx_sources(sources level_zero)
  add_library(ze_test_driver MODULE ${sources})
  target_link_libraries(ze_test_driver PRIVATE falx_support falx_ur_api OpenCL)
  target_include_directories(ze_test_driver PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_compile_options(ze_test_driver PRIVATE -O0)
  set_target_properties(ze_test_driver PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/lib")
  add_dependencies(backends_test ze_test_driver)
endif()

# falx_test_on(DRIVER TEST [ARGUMENT...]): runs another folder's test on one of on_driver.sh's drivers.
function(falx_test_on driver test)
  falx_register_test(${test}_on_${driver} "${CMAKE_CURRENT_SOURCE_DIR}/on_driver.sh"
    "${PROJECT_BINARY_DIR}" ${driver} "${PROJECT_BINARY_DIR}/tests/bin/${test}" ${ARGN})
endfunction()

foreach(driver pocl pocl_svm intel_opencl level_zero level_zero_v2)
  falx_test_on(${driver} ur_conformance_test)
endforeach()
foreach(driver pocl pocl_svm intel_opencl)
  falx_test_on(${driver} opencl_interop_test)
endforeach()
# The tests left out have many kernels, which PoCL is slow to compile.
# PoCL takes minutes to compile a kernel that may skip each of many barriers.
falx_test_on(pocl kernel_api_test
             --gtest_filter=-on/reductions.*:on/work_items.*:on/long_kernels.*)
falx_register_test(limits_on_pocl "${CMAKE_CURRENT_SOURCE_DIR}/on_driver.sh" "${PROJECT_BINARY_DIR}"
  pocl "${PROJECT_BINARY_DIR}/tests/bin/platform_test" --gtest_filter=on/limits.*)
falx_test_on(intel_opencl backends_test --gtest_filter=*awkward*)
falx_test_on(level_zero backends_test)
falx_test_on(level_zero graph_test)
falx_test_on(level_zero_v2 graph_test --gtest_filter=*then_replays*:*without_kernels*)
falx_test_on(level_zero_v2 backends_test --gtest_filter=*immediate_list/*:*three_bytes*)

# A driver takes half a second to compile each kernel, so only "./dev test --clients" runs these.
foreach(test cases_test commands_test kernel_api_test platform_test)
  foreach(driver pocl intel_opencl level_zero level_zero_v2)
    if(NOT TEST ${test}_on_${driver})
      falx_test_on(${driver} ${test})
      set_tests_properties(${test}_on_${driver} PROPERTIES LABELS slow)
    endif()
  endforeach()
endforeach()
# PoCL has no half.
falx_test_on(intel_opencl builtins_test)
set_tests_properties(builtins_test_on_intel_opencl PROPERTIES LABELS slow)

foreach(year 2025 2024)
  falx_register_test(client_of_dpcpp_${year} "${CMAKE_CURRENT_SOURCE_DIR}/clients/run.sh"
                     "${PROJECT_BINARY_DIR}" ${year})
endforeach()
