falx_test(dependence_test SOURCES dependence_test.cpp USES falx_footprint)

falx_test(window_test SYCL SOURCES chains_test.cpp holding_test.cpp random_programs.cpp)
# In a grid the CPU's launches are also batched, and fused as a GPU's are.
falx_register_test(window_in_grids window_test)
set_property(TEST window_in_grids APPEND PROPERTY
             ENVIRONMENT ONEAPI_DEVICE_SELECTOR=native_cpu:* FALX_CPU_GRID=1)
