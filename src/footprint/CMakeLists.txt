falx_sources(sources)
falx_room(falx_footprint SOURCES ${sources} USES falx_support)
