if(NOT FALX_HAS_LEVEL_ZERO)
  message(STATUS "Level Zero's headers are missing, so Intel's GPUs will be reached through OpenCL")
  return()
endif()

# One copy of the binding serves both adapters, so the drivers are searched and logged only once.
add_library(falx_level_zero SHARED binding/binding.cpp)
target_link_libraries(falx_level_zero PRIVATE falx_support)
target_link_options(falx_level_zero PRIVATE LINKER:-z,nodelete)
falx_ship(falx_level_zero lib/falx)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
falx_room(falx_adapter_level_zero SOURCES ${sources}
          USES falx_adapter_common falx_level_zero falx_selection)

falx_adapter(level_zero SOURCES generations/v1.cpp USES falx_adapter_level_zero)
falx_adapter(level_zero_v2 SOURCES generations/v2.cpp USES falx_adapter_level_zero)
