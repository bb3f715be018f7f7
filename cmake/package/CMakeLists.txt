# What other projects find Falx by, and the .deb and the tarball that `cpack` builds.
include(CMakePackageConfigHelpers)

set(config_folder lib/cmake/Falx)
configure_file(FalxConfig.cmake "${PROJECT_BINARY_DIR}/${config_folder}/FalxConfig.cmake"
               COPYONLY)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/${config_folder}/FalxConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion)
configure_file(falx.pc.in "${PROJECT_BINARY_DIR}/lib/pkgconfig/falx.pc" @ONLY)
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/cmake" "${PROJECT_BINARY_DIR}/lib/pkgconfig"
        DESTINATION lib)

# For builds that insist on Intel's names. No search path holds this folder unless the user adds it.
set(intel "${PROJECT_BINARY_DIR}/lib/falx/intel")
configure_file(IntelSYCLConfig.cmake "${intel}/lib/cmake/IntelSYCL/IntelSYCLConfig.cmake" COPYONLY)
file(MAKE_DIRECTORY "${intel}/bin")
file(CREATE_LINK ../../../../bin/falx++ "${intel}/bin/icpx" SYMBOLIC)
file(CREATE_LINK ../../../../bin/falx++ "${intel}/bin/icx" SYMBOLIC)
file(CREATE_LINK ../../../../bin/falx-ls "${intel}/bin/sycl-ls" SYMBOLIC)
# The libraries are linker scripts. Through a link, GNU ld would not find what the real one needs.
function(falx_alias_library alias real)
  file(REMOVE "${intel}/${alias}")
  file(WRITE "${intel}/${alias}" "INPUT(${real})\n")
endfunction()
falx_alias_library(lib/libsycl.so ../../../libfalx.so)
file(CREATE_LINK ../../../include "${intel}/include" SYMBOLIC)
configure_file(MKLConfig.cmake "${intel}/lib/cmake/MKL/MKLConfig.cmake" COPYONLY)
file(MAKE_DIRECTORY "${intel}/mkl/lib")
file(CREATE_LINK ../../../../include/falx-maths "${intel}/mkl/include" SYMBOLIC)
foreach(name core intel_lp64 rt sequential sycl)
  falx_alias_library(lib/libmkl_${name}.so ../../../libfalx_maths.so)
  falx_alias_library(mkl/lib/libmkl_${name}.so ../../../../libfalx_maths.so)
endforeach()
install(DIRECTORY "${intel}" DESTINATION lib/falx)

install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION share/doc/falx)

set(CPACK_GENERATOR DEB TZST)
set(CPACK_PACKAGE_NAME falx)
set(CPACK_PACKAGE_FILE_NAME "falx-${PROJECT_VERSION}-linux-x86_64")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "SYCL 2020 compiler and runtime for CPUs and GPUs")
set(CPACK_PACKAGE_DESCRIPTION "falx++ compiles SYCL once, and the program runs on any device.")
set(CPACK_PACKAGE_CONTACT "The Falx project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_VERSION_MAJOR}")
include(CPack)
