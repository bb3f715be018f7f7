# Which code a launch gets, and the threads that compile it.

falx_test(code_choice_test SYCL SOURCES policy_test.cpp service_test.cpp pointers_test.cpp
          USES falx_ur_api)
target_link_options(code_choice_test PRIVATE "LINKER:--export-dynamic-symbol=ur*")

foreach(library constructor_kernel steady_library)
  add_library(${library} MODULE ${library}.cpp)
  set_target_properties(${library} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin" BUILD_RPATH_USE_ORIGIN ON)
  target_compile_options(${library} PRIVATE -O0)
  falx_uses_sycl(${library})
  add_dependencies(code_choice_test ${library})
endforeach()
