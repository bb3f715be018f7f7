# find_package(Falx) gives:
#
#   Falx::sycl                                      the headers and the runtime library
#   add_sycl_to_target(TARGET t [SOURCES file...])  lets a target hold kernels
#
# Kernels need falx++ as the project's C++ compiler, so SOURCES changes nothing.

if(NOT TARGET Falx::sycl)
  get_filename_component(_falx_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(_falx_prefix "${_falx_prefix}/../../.." ABSOLUTE)
  add_library(Falx::sycl SHARED IMPORTED)
  set_target_properties(Falx::sycl PROPERTIES
    IMPORTED_LOCATION "${_falx_prefix}/lib/libfalx.so"
    # Unless it is told where this lies, GNU ld tries LD_LIBRARY_PATH first.
    IMPORTED_LINK_DEPENDENT_LIBRARIES "${_falx_prefix}/lib/falx/libur_loader.so.0"
    INTERFACE_COMPILE_FEATURES cxx_std_17)
  # CMake would leave out an include folder that falx++ adds itself, and then editors that read
  # compile_commands.json would not find the headers. /usr/include must stay last.
  if(NOT _falx_prefix STREQUAL "/usr")
    set_property(TARGET Falx::sycl PROPERTY
                 INTERFACE_COMPILE_OPTIONS "-isystem${_falx_prefix}/include")
  endif()
  unset(_falx_prefix)
endif()

function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" TARGET SOURCES)
  if(NOT TARGET "${arg_TARGET}" OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: add_sycl_to_target(TARGET existing-target [SOURCES file...])")
  endif()

  # The compiler's name would not tell: it may be a wrapper, such as mpicxx.
  include(CheckCXXSymbolExists)
  check_cxx_symbol_exists(__FALX__ "" FALX_IS_THE_COMPILER)
  if(NOT FALX_IS_THE_COMPILER)
    message(FATAL_ERROR "${CMAKE_CXX_COMPILER} cannot compile the kernels of ${arg_TARGET}. "
                        "Configure a fresh build folder with -DCMAKE_CXX_COMPILER=falx++")
  endif()
  # Unlike target_link_libraries, this suits projects that use either of its two signatures.
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY LINK_LIBRARIES Falx::sycl)
endfunction()
