falx_sources(sources)
falx_room(falx_jit_cpu SOURCES ${sources}
          USES falx_jit_elf falx_jit_spmd falx_cpu_bitcode falx_cpu_fused_bitcode)
# It brings in jit::isa, which would hide llvm::isa from the files after it.
set_source_files_properties(target.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
