# How a room declares what it builds. The build folder is laid out as an installation is (bin/,
# include/, lib/, lib/falx/) and every path between the parts is relative, so both work alike.

# Everything that is installed.
add_custom_target(product)

# falx_sources(OUT [FOLDER...]): the .cpp files under the folders, or under the current one.
function(falx_sources out)
  set(patterns ${ARGN})
  if(NOT patterns)
    set(patterns .)
  endif()
  list(TRANSFORM patterns APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${out} ${sources} PARENT_SCOPE)
endfunction()

# falx_room(NAME [KIND] SOURCES file... USES target...): a library of Falx's own code, static
# unless KIND says OBJECT. Its headers are included as "room/file.hpp".
function(falx_room name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OBJECT" "" "SOURCES;USES")
  if(arg_OBJECT)
    add_library(${name} OBJECT ${arg_SOURCES})
  else()
    add_library(${name} STATIC ${arg_SOURCES})
  endif()
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${name} PUBLIC ${arg_USES})
endfunction()

# falx_ship(TARGET FOLDER): builds a program or shared library into FOLDER (bin, lib or lib/falx)
# and installs it there.
function(falx_ship target folder)
  file(RELATIVE_PATH to_lib "/${folder}" /lib)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}"
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH "$ORIGIN/${to_lib};$ORIGIN/${to_lib}/falx")
  install(TARGETS ${target} DESTINATION "${folder}")
  add_dependencies(product ${target})
endfunction()

# falx_loads_plugin(TARGET): compiles a target's kernels with the plugin, as falx++ does, while its
# files stay in compile_commands.json.
function(falx_loads_plugin target)
  set(plugin "${PROJECT_BINARY_DIR}/lib/falx/libfalx_plugin.so")
  target_compile_options(${target} PRIVATE "-fplugin=${plugin}" "-fpass-plugin=${plugin}"
                         "-Xclang=-fdepfile-entry=${plugin}")
  add_dependencies(${target} falx_plugin)
endfunction()

# falx_compiles_kernels(TARGET): that, and builds all that the kernels need to run.
function(falx_compiles_kernels target)
  falx_loads_plugin(${target})
  add_dependencies(${target} product)
endfunction()

# falx_uses_sycl(TARGET): that, and links the runtime.
function(falx_uses_sycl target)
  falx_compiles_kernels(${target})
  target_link_libraries(${target} PRIVATE falx)
endfunction()
