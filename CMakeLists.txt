cmake_minimum_required(VERSION 3.25)
project(Falx VERSION 0.1.0 LANGUAGES C CXX)

option(FALX_BUILD_TESTS "Build the tests, examples and benchmarks" ON)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(falx_toolchain)
include(falx_targets)

set(rooms src/support src/abi src/selection src/image src/cache src/footprint src/ur
          src/adapters src/pi src/compiler src/driver src/devicelib src/jit include
          src/released src/runtime src/maths tools cmake/package)
if(FALX_BUILD_TESTS)
  enable_testing()
  list(APPEND rooms tests examples bench)
endif()
foreach(room IN LISTS rooms)
  add_subdirectory(${room} obj/${room})
endforeach()
