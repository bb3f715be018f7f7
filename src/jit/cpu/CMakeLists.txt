find_library(FALX_LLD_ELF lldELF HINTS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH REQUIRED)
find_library(FALX_LLD_COMMON lldCommon HINTS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH REQUIRED)
llvm_map_components_to_libnames(lld_needs lto dtlto option debuginfodwarf)

falx_sources(sources)
falx_room(falx_jit_cpu SOURCES ${sources}
          USES falx_jit_spmd falx_cpu_bitcode falx_cpu_fused_bitcode "${FALX_LLD_ELF}" "${FALX_LLD_COMMON}" ${lld_needs})
# It brings in jit::isa, which would hide llvm::isa from the files after it.
set_source_files_properties(target.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
