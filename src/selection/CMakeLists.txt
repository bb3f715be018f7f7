falx_sources(sources)
falx_room(falx_selection SOURCES ${sources} USES falx_support)
