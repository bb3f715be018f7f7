# falx_example(NAME EXPECTED): builds NAME.cpp, and tests that its output matches the expression.
function(falx_example name expected)
  add_executable(${name} ${name}.cpp)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples" BUILD_RPATH_USE_ORIGIN ON)
  falx_uses_sycl(${name})
  falx_register_test(example_${name} ${name})
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

falx_example(vector_add "^21 \\+ 21 = 42 on ")
