# Which code a launch gets, and the threads that compile it.

add_library(constructor_kernel MODULE constructor_kernel.cpp)
set_target_properties(constructor_kernel PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin" BUILD_RPATH_USE_ORIGIN ON)
target_compile_options(constructor_kernel PRIVATE -O0)
falx_uses_sycl(constructor_kernel)

falx_test(code_choice_test SYCL SOURCES policy_test.cpp service_test.cpp pointers_test.cpp
          USES falx_ur_api)
target_link_options(code_choice_test PRIVATE "LINKER:--export-dynamic-symbol=ur*")
add_dependencies(code_choice_test constructor_kernel)
