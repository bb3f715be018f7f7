falx_sources(sources)
falx_adapter(hip SOURCES ${sources} USES falx_adapter_cuda_hip)
