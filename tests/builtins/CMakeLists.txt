falx_test(builtins_test SYCL SOURCES accuracy_test.cpp functions_test.cpp types_test.cpp)
