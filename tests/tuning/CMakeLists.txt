falx_test(contest_test SOURCES contest_test.cpp USES falx_runtime)
target_compile_options(contest_test PRIVATE "SHELL:-include runtime/host_only.hpp")

add_executable(tuned_program program.cpp)
add_executable(edited_program edited.cpp)
add_executable(moved_program edited.cpp)
target_compile_definitions(moved_program PRIVATE MOVED)
falx_test(runs_test SOURCES runs_test.cpp)
foreach(program tuned_program edited_program moved_program)
  set_target_properties(${program} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin" BUILD_RPATH_USE_ORIGIN ON
    UNITY_BUILD OFF)
  falx_uses_sycl(${program})
  add_dependencies(runs_test ${program})
endforeach()
