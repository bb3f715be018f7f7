add_library(cpu_adapter_kernels MODULE kernels.cpp)
target_link_libraries(cpu_adapter_kernels PRIVATE falx_abi)
target_include_directories(cpu_adapter_kernels PRIVATE "${PROJECT_SOURCE_DIR}/src")

falx_test(cpu_adapter_test
  SOURCES machine_test.cpp pool_test.cpp api_test.cpp command_buffer_test.cpp
  USES falx_adapter_cpu ur_loader)
set_property(SOURCE api_test.cpp command_buffer_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS
  KERNELS="$<TARGET_FILE:cpu_adapter_kernels>" ADAPTER="$<TARGET_FILE:ur_adapter_native_cpu>")
add_dependencies(cpu_adapter_test cpu_adapter_kernels ur_adapter_native_cpu)
