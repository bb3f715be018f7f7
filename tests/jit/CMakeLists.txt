falx_test(jit_test SOURCES passes_test.cpp USES falx_support)
find_program(FALX_PTXAS ptxas HINTS /usr/local/cuda/bin)
if(NOT FALX_PTXAS)
  set(FALX_PTXAS "")
endif()
target_compile_definitions(jit_test PRIVATE FALX_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}"
                                            FALX_PTXAS="${FALX_PTXAS}")
add_dependencies(jit_test falx_jit)

falx_test(variants_test SYCL SOURCES variants_test.cpp idioms_test.cpp plans_test.cpp)
set_source_files_properties(idioms_test.cpp PROPERTIES COMPILE_OPTIONS -O2)
set_source_files_properties(plans_test.cpp PROPERTIES COMPILE_OPTIONS "-O2;-ffast-math;-Wno-nan-infinity-disabled")
falx_register_test(variants_in_grids variants_test)
set_property(TEST variants_in_grids APPEND PROPERTY ENVIRONMENT FALX_CPU_GRID=1
             ONEAPI_DEVICE_SELECTOR=native_cpu:*)
