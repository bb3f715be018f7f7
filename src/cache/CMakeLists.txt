find_library(FALX_XXHASH_ARCHIVE libxxhash.a REQUIRED)

falx_sources(sources)
falx_room(falx_cache SOURCES ${sources} USES falx_support "${FALX_XXHASH_ARCHIVE}")
target_link_options(falx_cache INTERFACE LINKER:--exclude-libs,libxxhash.a)
