add_library(unloadable_kernels MODULE unloadable.cpp)
set_target_properties(unloadable_kernels PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin" BUILD_RPATH_USE_ORIGIN ON)
target_compile_options(unloadable_kernels PRIVATE -O0)
falx_uses_sycl(unloadable_kernels)

falx_test(faults_test SYCL SOURCES faults_test.cpp)
add_dependencies(faults_test unloadable_kernels)

falx_test(injection_test SYCL SOURCES injection_test.cpp USES falx_fake_cuda falx_ur_api)
target_link_options(injection_test PRIVATE "LINKER:--export-dynamic-symbol=ur*")

falx_test(fuzz_test SOURCES fuzz_test.cpp USES falx_image falx_selection)
