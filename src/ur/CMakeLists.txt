set(public "${PROJECT_BINARY_DIR}/include/falx/ur")
set(private "${CMAKE_CURRENT_BINARY_DIR}/generated")
set(headers "${public}/ur_api.h" "${public}/ur_ddi.h" "${public}/ur_falx.h")

file(GLOB generator_inputs CONFIGURE_DEPENDS api/*.toml generator/*.py)
add_custom_command(
  OUTPUT ${headers} "${private}/ur_lists.hpp" "${private}/ur_descriptions.inc"
         "${private}/ur_queries.hpp" "${private}/ur_entry_points.cpp"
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

# What makes a shared library an adapter: see adapter/tables.hpp.
falx_room(falx_ur_adapter SOURCES adapter/tables.cpp USES falx_ur_api)

falx_sources(sources loader layers)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/loader/exports.map")
add_library(ur_loader SHARED ${sources} "${private}/ur_entry_points.cpp")
target_link_libraries(ur_loader PUBLIC falx_ur_api PRIVATE falx_selection falx_support)
# -Bsymbolic keeps the loader's references to its own functions from binding to another vendor's.
target_link_options(ur_loader PRIVATE
  "LINKER:--version-script=${exports}" LINKER:-Bsymbolic LINKER:--no-undefined)
set_target_properties(ur_loader PROPERTIES SOVERSION 0 LINK_DEPENDS "${exports}")
falx_ship(ur_loader lib/falx)
