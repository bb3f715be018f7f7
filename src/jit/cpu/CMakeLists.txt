falx_sources(sources)
falx_room(falx_jit_cpu SOURCES ${sources}
          USES falx_jit_elf falx_jit_gpu falx_cpu_bitcode falx_cpu_fused_bitcode)
