falx_test(intel_code_test UNREGISTERED SOURCES code_test.cpp USES falx_image falx_support ur_loader)
target_compile_definitions(intel_code_test PRIVATE FALX_PROGRAMS="${programs_with_kernels}")
add_dependencies(intel_code_test product)
falx_test(intel_device_test UNREGISTERED SYCL SOURCES device_test.cpp)

# falx_simulate(NAME BACK_END COMMAND...): runs a test on the simulated driver.
function(falx_simulate name back_end)
  falx_register_test(${name} "${CMAKE_CURRENT_SOURCE_DIR}/simulate.sh" ${back_end} ${ARGN})
endfunction()

foreach(back_end level_zero opencl)
  falx_simulate(intel_device_test_on_${back_end} ${back_end} $<TARGET_FILE:intel_device_test>)
endforeach()
falx_simulate(intel_code_of_a_sample level_zero $<TARGET_FILE:intel_code_test> --gtest_filter=*sample*)
foreach(half even odd)
  falx_simulate(intel_code_of_${half}_kernels level_zero $<TARGET_FILE:intel_code_test> --gtest_filter=*${half}_*)
  set_tests_properties(intel_code_of_${half}_kernels PROPERTIES LABELS slow TIMEOUT 3600)
endforeach()
