# The adapter core for stream-based GPU drivers. A binding defines what driver.hpp declares.
falx_sources(sources)
falx_room(falx_adapter_gpu SOURCES ${sources} USES falx_adapter_common)
