find_package(GTest REQUIRED)

# falx_register_test(NAME COMMAND...): a CTest entry with a kernel cache inside the build folder.
# Exit status 77 means skipped. Tests that a GoogleTest program skips are listed after the summary.
function(falx_register_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT "FALX_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
  set_property(TEST ${name} APPEND PROPERTY
               ENVIRONMENT "FALX_TEST_SKIPS=${PROJECT_BINARY_DIR}/test-skips/${name}")
  # So that each launch runs the code that was made for it. The other tests keep the default.
  if(name MATCHES "random_kernels|variants|vectoriser|builtins|kernel_api|cases|language|cache")
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT FALX_COMPILE_THREADS=0)
  endif()
endfunction()

# falx_test(NAME [SYCL] [UNREGISTERED] SOURCES file... USES target...): the GoogleTest program tests/bin/NAME.
# SYCL makes it a SYCL program. UNREGISTERED leaves it to the caller to say how it runs.
function(falx_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SYCL;UNREGISTERED" "" "SOURCES;USES")
  add_executable(${name} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin" BUILD_RPATH_USE_ORIGIN ON)
  # Unoptimised test code builds in a third of the time; kernels are optimised by the JIT anyway.
  target_compile_options(${name} PRIVATE -O0)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${name} PRIVATE falx_test_support falx_test_main ${arg_USES})
  if(arg_SYCL)
    falx_uses_sycl(${name})
  endif()
  if(NOT arg_UNREGISTERED)
    falx_register_test(${name} ${name})
  endif()
endfunction()

# Other tests compile these programs' kernels for devices that are not at hand.
string(JOIN , programs_with_kernels archive_test backends_test builtins_test cases_test
       checked_mode_mistakes commands_test extensions_test faults_test global_objects graph_test
       injection_test kernel_api_test language_test maths_test platform_test random_kernels
       variants_test vectoriser_test)

add_subdirectory(harness)
file(GLOB suites RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM suites REPLACE /CMakeLists.txt "")
list(REMOVE_ITEM suites harness)
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()
