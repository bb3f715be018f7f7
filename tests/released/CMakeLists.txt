# docs/compatibility.md describes the releases' sets.
# For the test to tell which symbols only old programs may use.
add_library(falx_forwards STATIC $<TARGET_OBJECTS:falx_released>)

function(released_test name case)
  falx_register_test(released_${name}
    "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/released_test.py" ${case})
  set_property(TEST released_${name} APPEND PROPERTY ENVIRONMENT
    "FALX_TEST_PREFIX=${PROJECT_BINARY_DIR}" "FALX_TEST_FORWARDS=$<TARGET_FILE:falx_forwards>")
endfunction()

released_test(exports Exports)
released_test(objects Objects)
released_test(standard_libraries StandardLibraries)
released_test(shipped_kernels ShippedKernels)
