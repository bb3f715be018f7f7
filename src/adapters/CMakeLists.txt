add_subdirectory(common)

# falx_adapter(NAME SOURCES file... USES target...): the target ur_adapter_NAME, which builds
# lib/falx/libur_adapter_NAME.so.0.
function(falx_adapter name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  set(target ur_adapter_${name})
  add_library(${target} SHARED ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE falx_adapter_calls ${arg_USES})
  # An adapter's threads may outlive its last handle, so its code stays mapped.
  target_link_options(${target} PRIVATE LINKER:-z,nodelete)
  set_target_properties(${target} PROPERTIES SOVERSION 0)
  falx_ship(${target} lib/falx)
endfunction()

file(GLOB folders RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM folders REPLACE /CMakeLists.txt "")
list(REMOVE_ITEM folders common)
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
