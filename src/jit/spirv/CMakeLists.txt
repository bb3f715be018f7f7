falx_sources(sources)
falx_room(falx_jit_spirv SOURCES ${sources} USES falx_jit_gpu)
