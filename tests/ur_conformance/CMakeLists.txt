falx_sources(sources)
falx_test(ur_conformance_test SOURCES ${sources} USES ur_loader)
add_dependencies(ur_conformance_test ur_adapter_native_cpu ur_adapter_cuda falx_fake_cuda)

falx_register_test(ur_conformance_on_fake_cuda env SYCL_BE=cuda
  "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/fake-cuda" $<TARGET_FILE:ur_conformance_test>)
