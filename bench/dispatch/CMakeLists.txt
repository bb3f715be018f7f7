find_package(benchmark REQUIRED)

add_executable(bench_dispatch dispatch.cpp)
target_link_libraries(bench_dispatch PRIVATE ur_loader falx_test_support benchmark::benchmark_main)
set_target_properties(bench_dispatch PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench/bin")
add_dependencies(bench_dispatch ur_mock_adapter)
