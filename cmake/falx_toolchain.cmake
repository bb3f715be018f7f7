# The compiler settings of Falx's own build, and the LLVM that it is built on.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections)
# DT_RPATH outranks LD_LIBRARY_PATH, so another vendor's libur_loader.so.0 never replaces Falx's.
add_link_options(-fuse-ld=lld LINKER:--gc-sections LINKER:--as-needed LINKER:--disable-new-dtags)

find_program(FALX_CCACHE ccache)
if(FALX_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${FALX_CCACHE}")
endif()

find_package(Threads REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

include(CheckIncludeFile)
check_include_file(level_zero/ze_api.h FALX_HAS_LEVEL_ZERO)

add_library(falx_llvm_headers INTERFACE)
target_include_directories(falx_llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
