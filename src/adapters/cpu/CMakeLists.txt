find_library(FALX_HWLOC hwloc REQUIRED)

falx_sources(sources)
list(FILTER sources EXCLUDE REGEX "/platform\\.cpp$")
falx_room(falx_adapter_cpu SOURCES ${sources}
          USES falx_adapter_common "${FALX_HWLOC}" Threads::Threads)

falx_adapter(native_cpu SOURCES platform.cpp USES falx_adapter_cpu)
