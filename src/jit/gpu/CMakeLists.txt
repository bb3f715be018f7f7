falx_sources(sources)
falx_room(falx_jit_gpu SOURCES ${sources} USES falx_jit_core)
