falx_sources(sources)
falx_adapter(cuda SOURCES ${sources} USES falx_adapter_cuda_hip)
