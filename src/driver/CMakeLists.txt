find_library(FALX_CLANG_OPTIONS libclangOptions.a PATHS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH REQUIRED)

falx_sources(sources)
add_executable(falx_driver ${sources})
set_target_properties(falx_driver PROPERTIES OUTPUT_NAME falx++)
target_link_libraries(falx_driver PRIVATE falx_support falx_llvm_headers "${FALX_CLANG_OPTIONS}"
                      LLVMOption LLVMSupport)
set_property(SOURCE clang.cpp PROPERTY
             COMPILE_DEFINITIONS FALX_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang++")
falx_ship(falx_driver bin)

configure_file(clang++.cfg "${PROJECT_BINARY_DIR}/bin/clang++.cfg" COPYONLY)
install(FILES clang++.cfg DESTINATION bin)
