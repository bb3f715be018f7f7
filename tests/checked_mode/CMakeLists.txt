add_executable(checked_mode_mistakes mistakes.cpp)
falx_uses_sycl(checked_mode_mistakes)
target_compile_options(checked_mode_mistakes PRIVATE -O0 -g)
set_target_properties(checked_mode_mistakes PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

falx_test(checked_mode_test SOURCES checked_mode_test.cpp)
target_compile_definitions(checked_mode_test PRIVATE SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp")
add_dependencies(checked_mode_test checked_mode_mistakes)
