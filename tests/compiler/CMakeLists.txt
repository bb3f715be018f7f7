falx_test(driver_test SOURCES driver_test.cpp image_test.cpp precompiled_test.cpp
          USES falx_image)
target_compile_definitions(driver_test PRIVATE FALX_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs"
  FALX_CMAKE="${CMAKE_COMMAND}" FALX_CPACK="${CMAKE_CPACK_COMMAND}")
add_dependencies(driver_test product)

falx_test(language_test SYCL SOURCES language_test.cpp bundle_test.cpp library_test.cpp
          second_pass_test.cpp externals.cpp)
# Being another file is what these two are for.
set_source_files_properties(second_pass_test.cpp externals.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(driver_test PRIVATE FALX_CLANGD="${LLVM_TOOLS_BINARY_DIR}/clangd")
