falx_sources(sources)
falx_adapter(opencl SOURCES ${sources} USES OpenCL)
falx_unity(ur_adapter_opencl)
