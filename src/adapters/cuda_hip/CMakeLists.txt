# What the CUDA and HIP adapters share. Each one's binding defines what driver.hpp declares.
falx_sources(sources)
falx_room(falx_adapter_cuda_hip SOURCES ${sources} USES falx_adapter_common)
