# Each case stands for a kind of fault that SYCL implementations have shipped.

add_executable(global_objects global_objects/main.cpp)
set_target_properties(global_objects PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin" BUILD_RPATH_USE_ORIGIN ON)
falx_uses_sycl(global_objects)

falx_test(cases_test SYCL SOURCES alignment_test.cpp call_forms_test.cpp kernels_test.cpp
                                  optimised_test.cpp ordering_test.cpp programs_test.cpp
                                  file_local/left.cpp file_local/right.cpp)
add_dependencies(cases_test global_objects)
set_source_files_properties(optimised_test.cpp PROPERTIES COMPILE_OPTIONS -O2)

add_library(archived_kernels STATIC archive/ramp.cpp archive/squares.cpp)
falx_uses_sycl(archived_kernels)
falx_test(archive_test SYCL SOURCES archive/archive_test.cpp USES archived_kernels)

# These cases are about kernels in separate files.
set_source_files_properties(file_local/left.cpp file_local/right.cpp archive/ramp.cpp
                            archive/squares.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(indirect_library SHARED indirect/library.cpp)
falx_uses_sycl(indirect_library)
set_property(TARGET indirect_library PROPERTY INTERFACE_LINK_LIBRARIES "")
add_executable(indirect_program indirect/main.c)
target_link_libraries(indirect_program PRIVATE indirect_library)
falx_register_test(indirect_program indirect_program)
