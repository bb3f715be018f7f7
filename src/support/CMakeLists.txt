find_package(nlohmann_json 3.11 REQUIRED GLOBAL)

falx_sources(sources)
falx_room(falx_support SOURCES ${sources}
          USES nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS FALX_VERSION="${PROJECT_VERSION}")
