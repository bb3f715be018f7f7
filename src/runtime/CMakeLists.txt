# falx_runtime is the code, for tests that reach inside; falx is the library that programs link.
falx_sources(sources)
falx_room(falx_runtime OBJECT SOURCES ${sources}
  USES falx_headers falx_abi falx_cache falx_footprint falx_image falx_selection falx_support
       ur_loader Threads::Threads)
target_compile_options(falx_runtime PRIVATE "SHELL:-include runtime/host_only.hpp")
# It specialises device::answer, which the other files use before they could see that.
set_source_files_properties(platform/device_info.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(falx SHARED)
target_link_libraries(falx PUBLIC falx_headers PRIVATE falx_runtime falx_released)
# Programs hold the runtime's objects until they end, so dlclose must not unload it.
target_link_options(falx PRIVATE LINKER:--no-undefined LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(falx PRIVATE "LINKER:--version-script=${exports}")
set_target_properties(falx PROPERTIES SOVERSION 0 LINK_DEPENDS "${exports}")
falx_ship(falx lib)
