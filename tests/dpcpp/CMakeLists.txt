# What code that was written for DPC++ counts on.

falx_test(dpcpp_api_test SYCL
          SOURCES esimd.cpp kernel_properties.cpp local_memory.cpp queues.cpp small_things.cpp
                  passes.cpp)
target_compile_definitions(dpcpp_api_test PRIVATE __FALX_DPCPP_BUILD__=1)
# As under -fsycl -fsycl-targets=nvptx64-nvidia-cuda.
set_source_files_properties(passes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS "-fplugin-arg-falx-spir64;-fplugin-arg-falx-sm_70")

falx_test(dpcpp_build_test SOURCES targets_test.cpp names_test.cpp)
target_compile_definitions(dpcpp_build_test PRIVATE FALX_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs"
                           FALX_CMAKE="${CMAKE_COMMAND}")
add_dependencies(dpcpp_build_test product)
