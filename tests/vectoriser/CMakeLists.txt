falx_test(vectoriser_test SYCL SOURCES code_test.cpp maths_test.cpp progress_test.cpp
          results_test.cpp stack_test.cpp)

falx_register_test(vectoriser_test_on_avx2 vectoriser_test)
set_property(TEST vectoriser_test_on_avx2 APPEND PROPERTY ENVIRONMENT FALX_CPU_ARCH=x86-64-v3)
