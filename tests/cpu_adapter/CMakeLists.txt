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

# The pool once more, with a call for each atomic access. The test takes the sanitizer's place.
set(pool "${PROJECT_SOURCE_DIR}/src/adapters/cpu/pool")
falx_room(watched_pool SOURCES "${pool}/job.cpp" "${pool}/kernel_memory.cpp" "${pool}/seat.cpp"
          "${pool}/team.cpp" "${pool}/threads.cpp" USES falx_abi Threads::Threads)
target_compile_options(watched_pool PRIVATE -fsanitize=thread -fno-sanitize-thread-memory-access
                       -fno-sanitize-thread-func-entry-exit "SHELL:-mllvm -tsan-instrument-memintrinsics=0")
target_include_directories(watched_pool PUBLIC $<TARGET_PROPERTY:falx_adapter_cpu,INCLUDE_DIRECTORIES>)
falx_test(traffic_test SOURCES traffic_test.cpp watched_atomics.cpp USES watched_pool)
