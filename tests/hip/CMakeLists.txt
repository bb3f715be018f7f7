# The shim stands in for AMD's runtime. It forwards to libcuda.so.1: the fake one here, and NVIDIA's
# where the shim is copied to a machine with a GPU.
add_library(falx_hip_shim SHARED shim.cpp)
target_link_libraries(falx_hip_shim PRIVATE falx_fake_cuda falx_ur_api)
target_compile_options(falx_hip_shim PRIVATE -O0)
set_target_properties(falx_hip_shim PROPERTIES OUTPUT_NAME amdhip64 SOVERSION 6
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/hip-shim")

falx_test(hip_binding_test SOURCES binding_test.cpp)
add_dependencies(hip_binding_test falx_hip_shim ur_adapter_hip)
find_path(FALX_HIP_INCLUDE hip/hip_runtime_api.h HINTS /opt/rocm/include)
if(FALX_HIP_INCLUDE)
  target_include_directories(hip_binding_test SYSTEM PRIVATE "${FALX_HIP_INCLUDE}")
endif()

falx_test(hip_adapter_test SOURCES adapter_test.cpp USES falx_fake_cuda falx_support ur_loader)
add_dependencies(hip_adapter_test falx_hip_shim ur_adapter_hip)

falx_register_test(ur_conformance_on_hip_shim env SYCL_BE=hip
  "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/hip-shim" $<TARGET_FILE:ur_conformance_test>)

falx_test(amdgpu_code_test SOURCES code_objects_test.cpp USES falx_image falx_support)
add_dependencies(amdgpu_code_test falx_jit)
target_compile_definitions(amdgpu_code_test PRIVATE FALX_PROGRAMS="${programs_with_kernels}"
  FALX_READELF="${LLVM_TOOLS_BINARY_DIR}/llvm-readelf"
  FALX_OCML="${PROJECT_BINARY_DIR}/../rocm/lib/amdgcn/bitcode/ocml.bc")
set_property(TEST amdgpu_code_test APPEND PROPERTY ENVIRONMENT GTEST_FILTER=*in_turn*)
falx_register_test(amdgpu_code_for_all_cards amdgpu_code_test --gtest_filter=*other_cards*)
set_tests_properties(amdgpu_code_for_all_cards PROPERTIES LABELS slow TIMEOUT 900)
