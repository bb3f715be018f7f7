falx_sources(sources)
falx_bitcode(cpu SOURCES ${sources})
