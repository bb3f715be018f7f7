falx_test(commands_test SYCL SOURCES queue_test.cpp buffer_test.cpp extension_test.cpp
                                     native_command_test.cpp)

# The fake driver's GPUs copy memory but run no kernel. Beside the CPU they exercise transfers
# between devices and queues with several streams.
falx_register_test(commands_on_fake_gpus commands_test --gtest_filter=across_devices.*)
set_property(TEST commands_on_fake_gpus APPEND PROPERTY
  ENVIRONMENT "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/fake-cuda")
add_dependencies(commands_test falx_fake_cuda)
