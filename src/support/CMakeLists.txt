falx_sources(sources)
falx_room(falx_support SOURCES ${sources} USES Threads::Threads ${CMAKE_DL_LIBS})
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS FALX_VERSION="${PROJECT_VERSION}")
