find_library(FALX_CLANG_LIBRARY "libclang-cpp.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}"
             PATHS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH REQUIRED)

falx_sources(sources)
add_library(falx_plugin MODULE ${sources})
target_link_libraries(falx_plugin PRIVATE falx_headers falx_image falx_llvm_headers LLVM
                      "${FALX_CLANG_LIBRARY}")
# The plugin's own code takes a few milliseconds of a compilation, and -O1 builds much sooner.
target_compile_options(falx_plugin PRIVATE -O1)
falx_ship(falx_plugin lib/falx)
