# falx_benchmark(NAME FILE...): the program bench/bin/NAME.
function(falx_benchmark name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench/bin" BUILD_RPATH_USE_ORIGIN ON)
endfunction()

add_subdirectory(dispatch)
add_subdirectory(micro)
add_subdirectory(graph)
add_subdirectory(images)
add_subdirectory(launches)
add_subdirectory(maths)
add_subdirectory(matrix)
add_subdirectory(patterns)
add_subdirectory(scheduler)
