falx_test(contest_test SOURCES contest_test.cpp USES falx_runtime)
target_compile_options(contest_test PRIVATE "SHELL:-include runtime/host_only.hpp")

add_executable(tuned_program program.cpp)
set_target_properties(tuned_program PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin" BUILD_RPATH_USE_ORIGIN ON)
falx_uses_sycl(tuned_program)

falx_test(runs_test SOURCES runs_test.cpp)
add_dependencies(runs_test tuned_program)
