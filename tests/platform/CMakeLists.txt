falx_test(platform_test SYCL SOURCES platform_test.cpp usm_test.cpp limits_test.cpp)

# The same tests of devices, with the fake driver's GPUs beside the CPU.
falx_register_test(platform_on_fake_gpus platform_test --gtest_filter=*devices*)
set_property(TEST platform_on_fake_gpus APPEND PROPERTY
  ENVIRONMENT "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/fake-cuda")
add_dependencies(platform_test falx_fake_cuda)
