# This is Falx, for projects that ask for find_package(IntelSYCL). It gives IntelSYCL::SYCL_CXX,
# add_sycl_to_target, and the variables that Intel's package sets.

get_filename_component(_falx_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_falx_prefix "${_falx_prefix}/../../../../../.." ABSOLUTE)
set(SYCL_INCLUDE_DIR "${_falx_prefix}/include")
set(SYCL_INCLUDE_SYCL_DIR "${_falx_prefix}/include/sycl")
set(SYCL_LIBRARY_DIR "${_falx_prefix}/lib")
set(SYCL_LIBRARY "${_falx_prefix}/lib/libfalx.so")
set(SYCL_COMPILER "${CMAKE_CXX_COMPILER}")
set(SYCL_FLAGS -fsycl)
set(SYCL_CXX_FLAGS -fsycl)
set(SYCL_LINK_FLAGS -fsycl)
set(SYCL_LANGUAGE_VERSION 202012)
set(SYCL_IMPLEMENTATION_ID Falx)
set(SYCL_FOUND TRUE)
unset(_falx_prefix)

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__FALX__ "" FALX_IS_THE_COMPILER)
if(NOT FALX_IS_THE_COMPILER)
  set(IntelSYCL_FOUND FALSE)
  set(IntelSYCL_NOT_FOUND_MESSAGE
      "This IntelSYCL is Falx, which needs -DCMAKE_CXX_COMPILER=icpx from the same folder.")
  return()
endif()

if(NOT TARGET IntelSYCL::SYCL_CXX)
  add_library(IntelSYCL::SYCL_CXX INTERFACE IMPORTED)
  set_target_properties(IntelSYCL::SYCL_CXX PROPERTIES
    INTERFACE_COMPILE_OPTIONS $<$<COMPILE_LANGUAGE:CXX>:-fsycl>
    INTERFACE_LINK_OPTIONS -fsycl
    INTERFACE_COMPILE_FEATURES cxx_std_17)
endif()

function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" TARGET SOURCES)
  if(NOT TARGET "${arg_TARGET}")
    message(FATAL_ERROR "Usage: add_sycl_to_target(TARGET existing-target [SOURCES file...])")
  endif()
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY LINK_LIBRARIES IntelSYCL::SYCL_CXX)
endfunction()
