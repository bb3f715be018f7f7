falx_bitcode(cpu SOURCES roots.cpp)
falx_bitcode(cpu_fused SOURCES elementary.cpp)
