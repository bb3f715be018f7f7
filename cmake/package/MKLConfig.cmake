# This is Falx's maths interface, for projects that ask for find_package(MKL). It is not Intel's library.

get_filename_component(MKL_ROOT "${CMAKE_CURRENT_LIST_DIR}/../../../mkl" ABSOLUTE)
set(MKL_VERSION 2025.0.0)
set(MKL_INCLUDE "${MKL_ROOT}/include")
set(MKL_FOUND TRUE)

foreach(_name MKL MKL_DPCPP MKL_SYCL MKL_SYCL::BLAS MKL_SYCL::DFT MKL_SYCL::RNG)
  if(NOT TARGET MKL::${_name})
    add_library(MKL::${_name} INTERFACE IMPORTED GLOBAL)
    set_target_properties(MKL::${_name} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${MKL_INCLUDE}"
                          INTERFACE_LINK_LIBRARIES "${MKL_ROOT}/lib/libmkl_sycl.so")
  endif()
endforeach()
unset(_name)
