falx_sources(sources)
falx_room(falx_jit_cpu SOURCES ${sources}
          USES falx_jit_elf falx_jit_gpu falx_cpu_bitcode falx_cpu_fused_bitcode)
# Recent releases of libstdc++ ask to unroll searches that cannot always be.
target_compile_options(falx_jit_cpu PRIVATE -Wno-pass-failed)
