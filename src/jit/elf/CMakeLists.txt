find_library(FALX_LLD_ELF lldELF HINTS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH REQUIRED)
find_library(FALX_LLD_COMMON lldCommon HINTS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH REQUIRED)
llvm_map_components_to_libnames(lld_needs lto dtlto option debuginfodwarf)

falx_sources(sources)
falx_room(falx_jit_elf SOURCES ${sources}
          USES falx_support falx_llvm_static "${FALX_LLD_ELF}" "${FALX_LLD_COMMON}" ${lld_needs})
