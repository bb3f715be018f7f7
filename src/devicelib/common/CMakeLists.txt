falx_sources(sources)
falx_bitcode(common SOURCES ${sources} OPTIONS -fno-builtin)
