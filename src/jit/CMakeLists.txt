# Each sub-folder is a static library, falx_jit_FOLDER, that a test can link without the rest.

# LLVM's archives. Only the members in use are linked, and none of their symbols is exported.
llvm_map_components_to_libnames(llvm_archives passes linker bitreader asmparser
                                x86codegen x86asmparser nvptxcodegen)
add_library(falx_llvm_static INTERFACE)
target_link_libraries(falx_llvm_static INTERFACE falx_llvm_headers ${llvm_archives})
target_link_options(falx_llvm_static INTERFACE LINKER:--exclude-libs,ALL)

falx_sources(sources core)
falx_room(falx_jit_core SOURCES ${sources} USES falx_abi falx_support falx_llvm_static)

file(GLOB parts RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM parts REPLACE /CMakeLists.txt "")
foreach(part IN LISTS parts)
  add_subdirectory(${part})
endforeach()
