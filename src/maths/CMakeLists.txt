# The oneAPI maths interface. falx++ searches its headers last, so another implementation's come first.
set(source "${PROJECT_SOURCE_DIR}/include/maths")
set(folder "${PROJECT_BINARY_DIR}/include/falx-maths")
file(GLOB_RECURSE headers RELATIVE "${source}" CONFIGURE_DEPENDS "${source}/*")
foreach(header IN LISTS headers)
  configure_file("${source}/${header}" "${folder}/${header}" COPYONLY)
endforeach()

set(functions "${folder}/oneapi/mkl/detail/blas_functions.hpp")
add_custom_command(OUTPUT "${functions}" DEPENDS generate_blas.py blas.toml VERBATIM
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/generate_blas.py"
          "${CMAKE_CURRENT_SOURCE_DIR}/blas.toml" "${functions}")
install(DIRECTORY "${folder}" DESTINATION include)

find_package(Eigen3 REQUIRED NO_MODULE)
falx_sources(sources)
add_library(falx_maths SHARED ${sources} "${functions}")
target_include_directories(falx_maths PUBLIC "${source}")
target_include_directories(falx_maths SYSTEM PUBLIC "${folder}")
target_link_libraries(falx_maths PUBLIC falx PRIVATE falx_support Eigen3::Eigen)
target_compile_options(falx_maths PRIVATE "SHELL:-include runtime/host_only.hpp")
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(falx_maths PRIVATE "LINKER:--version-script=${exports}" LINKER:--no-undefined
                    LINKER:-z,nodelete)
set_target_properties(falx_maths PROPERTIES SOVERSION 0 LINK_DEPENDS "${exports}")
falx_ship(falx_maths lib)
