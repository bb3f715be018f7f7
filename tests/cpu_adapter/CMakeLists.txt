foreach(program kernels deep_kernels)
  add_library(cpu_adapter_${program} MODULE ${program}.cpp)
  target_link_libraries(cpu_adapter_${program} PRIVATE falx_abi)
  target_include_directories(cpu_adapter_${program} PRIVATE "${PROJECT_SOURCE_DIR}/src")
endforeach()

set(through_loader api_test.cpp command_buffer_test.cpp resources_test.cpp)
falx_test(cpu_adapter_test SOURCES machine_test.cpp pool_test.cpp ${through_loader}
          USES falx_adapter_cpu ur_loader)
set_property(SOURCE ${through_loader} APPEND PROPERTY COMPILE_DEFINITIONS
  KERNELS="$<TARGET_FILE:cpu_adapter_kernels>" DEEP_KERNELS="$<TARGET_FILE:cpu_adapter_deep_kernels>"
  ADAPTER="$<TARGET_FILE:ur_adapter_native_cpu>")
add_dependencies(cpu_adapter_test cpu_adapter_kernels cpu_adapter_deep_kernels ur_adapter_native_cpu)
