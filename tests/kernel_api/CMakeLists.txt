falx_sources(sources)
falx_test(kernel_api_test SYCL SOURCES ${sources})
