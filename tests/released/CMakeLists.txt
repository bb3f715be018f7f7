# docs/compatibility.md describes the releases' sets.
function(released_test name case)
  falx_register_test(released_${name}
    "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/released_test.py" ${case})
  set_property(TEST released_${name} APPEND PROPERTY ENVIRONMENT "FALX_PREFIX=${PROJECT_BINARY_DIR}")
endfunction()

released_test(exports Exports)
released_test(objects Objects)
released_test(shipped_kernels ShippedKernels)
