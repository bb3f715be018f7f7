falx_sources(sources)
falx_room(falx_jit_spmd SOURCES ${sources} USES falx_llvm_static)
