find_package(nlohmann_json 3.11 REQUIRED)

falx_test(graph_test SYCL SOURCES building_test.cpp replay_test.cpp)

# The fake driver's GPUs copy memory but run no kernel.
falx_register_test(graph_on_fake_gpus graph_test --gtest_filter=*without_kernels*)
set_property(TEST graph_on_fake_gpus APPEND PROPERTY
  ENVIRONMENT "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/fake-cuda")
add_dependencies(graph_test falx_fake_cuda)

falx_test(trace_test SOURCES profile_test.cpp trace_test.cpp USES nlohmann_json::nlohmann_json)
add_dependencies(trace_test graph_test)
