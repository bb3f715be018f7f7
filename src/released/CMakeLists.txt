# The entry points of earlier releases that the headers no longer call, as forwards to today's.
falx_sources(sources)
falx_room(falx_released OBJECT SOURCES ${sources} USES falx_headers)
# Many were private members. A constructor must keep both of its symbols.
target_compile_options(falx_released PRIVATE -fno-access-control -Xclang=-mno-constructor-aliases)
