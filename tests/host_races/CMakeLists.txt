# A program under ThreadSanitizer with the ordinary Falx, as users build theirs.
falx_test(host_races_test SYCL SOURCES host_races_test.cpp)
target_compile_options(host_races_test PRIVATE -fsanitize=thread -gline-tables-only)
target_link_options(host_races_test PRIVATE -fsanitize=thread)
# Other drivers' own threads are beyond Falx.
set_property(TEST host_races_test APPEND PROPERTY ENVIRONMENT
             "ONEAPI_DEVICE_SELECTOR=native_cpu:*" "TSAN_OPTIONS=halt_on_error=1")
