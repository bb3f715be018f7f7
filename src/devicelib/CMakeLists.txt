find_program(FALX_CLANG clang++ HINTS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)
find_program(FALX_LLVM_LINK llvm-link HINTS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)

# falx_bitcode(NAME SOURCES file... [OPTIONS flag...]): compiles device code into one bitcode file,
# and makes the static library falx_NAME_bitcode, which holds it and defines
#   std::span<const std::byte> falx::devicelib::NAME_bitcode();
function(falx_bitcode name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  set(parts)
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(stem "${source}" NAME_WE)
    get_filename_component(source "${source}" ABSOLUTE)
    set(part "${CMAKE_CURRENT_BINARY_DIR}/${name}_${stem}.bc")
    add_custom_command(OUTPUT "${part}" DEPENDS "${source}" DEPFILE "${part}.d" VERBATIM
      COMMAND "${FALX_CLANG}" -std=c++20 -O2 -Wall -Wextra -Werror -fPIC -fno-exceptions
              -fno-math-errno -ffp-contract=off -fno-vectorize -fno-slp-vectorize
              -fno-unroll-loops -fno-stack-protector ${arg_OPTIONS}
              "-I${PROJECT_SOURCE_DIR}/src" "-I${PROJECT_SOURCE_DIR}/include"
              -MD -MF "${part}.d" -emit-llvm -c "${source}" -o "${part}")
    list(APPEND parts "${part}")
  endforeach()

  set(bitcode "${CMAKE_CURRENT_BINARY_DIR}/${name}.bc")
  add_custom_command(OUTPUT "${bitcode}" DEPENDS ${parts} VERBATIM
    COMMAND "${FALX_LLVM_LINK}" ${parts} -o "${bitcode}")

  set(holder "${CMAKE_CURRENT_BINARY_DIR}/${name}_bitcode.cpp")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bitcode.cpp.in" "${holder}" @ONLY)
  set_property(SOURCE "${holder}" PROPERTY OBJECT_DEPENDS "${bitcode}")
  add_library(falx_${name}_bitcode STATIC "${holder}" "${bitcode}")
  target_compile_options(falx_${name}_bitcode PRIVATE -Wno-c23-extensions)
  # Not every ccache knows that #embed reads a file.
  set_target_properties(falx_${name}_bitcode PROPERTIES CXX_COMPILER_LAUNCHER "")
endfunction()

file(GLOB parts RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM parts REPLACE /CMakeLists.txt "")
foreach(part IN LISTS parts)
  add_subdirectory(${part})
endforeach()
