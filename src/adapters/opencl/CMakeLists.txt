falx_sources(sources)
falx_adapter(opencl SOURCES ${sources} USES OpenCL)
