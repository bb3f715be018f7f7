falx_sources(sources)
falx_test(maths_test SYCL SOURCES ${sources} USES falx_maths)
