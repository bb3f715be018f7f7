# A program that links the fake gets it as its libcuda.so.1, whatever the machine has.
falx_sources(fake_sources fake)
add_library(falx_fake_cuda SHARED ${fake_sources})
target_include_directories(falx_fake_cuda
  PUBLIC "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/tests")
target_compile_options(falx_fake_cuda PRIVATE -O0)
set_target_properties(falx_fake_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/fake-cuda")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
falx_test(cuda_adapter_test SOURCES ${sources} USES falx_fake_cuda ur_loader)
add_dependencies(cuda_adapter_test ur_adapter_cuda)

find_path(FALX_CUDA_INCLUDE cuda.h HINTS /usr/local/cuda/include)
if(FALX_CUDA_INCLUDE)
  target_include_directories(cuda_adapter_test SYSTEM PRIVATE "${FALX_CUDA_INCLUDE}")
endif()
