falx_sources(sources)
falx_test(extensions_test SYCL SOURCES ${sources})

falx_test(emulated_units_test SYCL SOURCES matrices.cpp)
target_compile_options(emulated_units_test PRIVATE -include "${CMAKE_CURRENT_SOURCE_DIR}/emulated_units.hpp")
set_property(TEST emulated_units_test APPEND PROPERTY ENVIRONMENT ONEAPI_DEVICE_SELECTOR=native_cpu:*)

# The layout of a GPU with no matrix units.
falx_register_test(matrices_in_grids extensions_test --gtest_filter=*/matrices.*)
set_property(TEST matrices_in_grids APPEND PROPERTY
             ENVIRONMENT ONEAPI_DEVICE_SELECTOR=native_cpu:* FALX_CPU_GRID=1)
