set(public "${PROJECT_BINARY_DIR}/include/falx/ur")
set(private "${CMAKE_CURRENT_BINARY_DIR}/generated")
set(headers "${public}/ur_api.h" "${public}/ur_ddi.h" "${public}/ur_falx.h")

file(GLOB generator_inputs CONFIGURE_DEPENDS api/*.toml generator/*.py)
add_custom_command(
  OUTPUT ${headers} "${private}/ur_lists.hpp"
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/generator/generate.py"
          "${CMAKE_CURRENT_SOURCE_DIR}/api" "${public}" "${private}"
  DEPENDS ${generator_inputs}
  COMMENT "Generating the Unified Runtime API"
  VERBATIM)
add_custom_target(falx_ur_generate DEPENDS ${headers})
install(FILES ${headers} DESTINATION include/falx/ur)

add_library(falx_ur_api INTERFACE)
target_include_directories(falx_ur_api SYSTEM INTERFACE "${public}" "${private}")
add_dependencies(falx_ur_api falx_ur_generate)

falx_room(falx_ur_tables SOURCES dispatch_tables.cpp USES falx_ur_api)

# What makes a shared library an adapter: see adapter/tables.hpp.
falx_room(falx_ur_adapter SOURCES adapter/tables.cpp USES falx_ur_tables)
