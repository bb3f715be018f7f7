falx_test(scheduler_test SOURCES scheduler_test.cpp USES falx_runtime)
target_compile_options(scheduler_test PRIVATE "SHELL:-include runtime/host_only.hpp")
