llvm_map_components_to_libnames(back_end amdgpucodegen)

falx_sources(sources)
# NVIDIA's target lends its machine to the shared passes.
falx_room(falx_jit_amdgpu SOURCES ${sources} USES falx_jit_gpu falx_jit_elf falx_jit_ptx ${back_end})
