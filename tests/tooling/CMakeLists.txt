# The checks that CI makes of the project itself.

add_executable(skipping_program skipping_program.cpp)
target_compile_options(skipping_program PRIVATE -O0)
target_link_libraries(skipping_program PRIVATE falx_test_main)

falx_register_test(tooling_test Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/tooling_test.py")
set_property(TEST tooling_test APPEND PROPERTY ENVIRONMENT "FALX_TEST_BUILD=${PROJECT_BINARY_DIR}"
             "FALX_TEST_SKIPPING_PROGRAM=$<TARGET_FILE:skipping_program>")
