# Each sub-folder is a static library, falx_jit_FOLDER, that a test can link without the rest.

# LLVM's archives. Only the members in use are linked, and none of their symbols is exported.
llvm_map_components_to_libnames(llvm_archives passes linker bitreader asmparser
                                x86codegen x86asmparser nvptxcodegen)
# Debian's LLVM asks for Polly here, from another package. absent_llvm.cpp stands in for it.
set_property(TARGET LLVMExtensions PROPERTY INTERFACE_LINK_LIBRARIES LLVMSupport)
add_library(falx_llvm_static INTERFACE)
target_link_libraries(falx_llvm_static INTERFACE falx_llvm_headers ${llvm_archives})
target_link_options(falx_llvm_static INTERFACE LINKER:--exclude-libs,ALL)

falx_sources(sources core)
falx_room(falx_jit_core SOURCES ${sources}
          USES falx_jit_spmd falx_abi falx_footprint falx_support falx_common_bitcode
               falx_llvm_static)

file(GLOB parts RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM parts REPLACE /CMakeLists.txt "")
foreach(part IN LISTS parts)
  add_subdirectory(${part})
endforeach()

add_library(falx_jit MODULE entry.cpp absent_llvm.cpp no_destructors.cpp)
target_link_libraries(falx_jit PRIVATE falx_jit_amdgpu falx_jit_cpu falx_jit_ptx falx_jit_spirv)
target_link_options(falx_jit PRIVATE LINKER:--no-undefined LINKER:--build-id=sha1 LINKER:--strip-debug)
# Packed relocations load sooner, and need glibc 2.36.
include(CheckSymbolExists)
check_symbol_exists(DT_RELR elf.h FALX_HAS_PACKED_RELOCATIONS)
if(FALX_HAS_PACKED_RELOCATIONS)
  target_link_options(falx_jit PRIVATE LINKER:-z,pack-relative-relocs)
endif()
# lld also sets up every target that LLVM was built with. Those that Falx lacks do nothing.
foreach(target IN LISTS LLVM_TARGETS_TO_BUILD)
  if(NOT target MATCHES "^(X86|NVPTX|AMDGPU)$")
    foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser)
      target_link_options(falx_jit PRIVATE
                          LINKER:--defsym=LLVMInitialize${target}${part}=falx_absent_target)
    endforeach()
  endif()
endforeach()
target_link_options(falx_jit PRIVATE LINKER:--defsym=LLVMInitializeAMDGPUAsmParser=falx_absent_target)
falx_ship(falx_jit lib/falx)

# The runtime keys its cache by this file, so it can tell whose code it holds without the library.
set(build_id "${PROJECT_BINARY_DIR}/lib/falx/libfalx_jit.id")
add_custom_command(TARGET falx_jit POST_BUILD BYPRODUCTS "${build_id}" VERBATIM
  COMMAND "${CMAKE_OBJCOPY}" -O binary --only-section=.note.gnu.build-id
          $<TARGET_FILE:falx_jit> "${build_id}")
install(FILES "${build_id}" DESTINATION lib/falx)
