file(GLOB classes CONFIGURE_DEPENDS *.cpp)
falx_room(falx_adapter_common SOURCES ${classes} USES falx_support falx_abi falx_ur_api)

falx_sources(calls calls)
falx_room(falx_adapter_calls OBJECT SOURCES ${calls} USES falx_adapter_common)
target_link_libraries(falx_adapter_calls INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,falx_ur_adapter>")
