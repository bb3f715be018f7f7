# Each folder of IR files is one test. LLVM's lit runs the files' RUN lines.
find_program(FALX_LIT lit HINTS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)

file(GLOB folders RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS */*.ll */*.test)
list(TRANSFORM folders REPLACE /.* "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  falx_register_test(passes_${folder} "${FALX_LIT}" --verbose --workers=2
                     "--param=build=${PROJECT_BINARY_DIR}" "--param=llvm=${LLVM_TOOLS_BINARY_DIR}"
                     "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
endforeach()
