add_library(ur_mock_adapter MODULE mock/adapter.cpp)
target_include_directories(ur_mock_adapter PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(ur_mock_adapter PRIVATE falx_ur_adapter)

add_library(ur_foreign_adapter MODULE mock/foreign_adapter.c)
target_link_libraries(ur_foreign_adapter PRIVATE falx_ur_api)
set_target_properties(ur_mock_adapter ur_foreign_adapter PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/lib")

add_executable(ur_c_client client.c)
target_link_libraries(ur_c_client PRIVATE ur_loader)
set_target_properties(ur_c_client PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

falx_test(ur_loader_test SOURCES loader_test.cpp layers_test.cpp USES ur_loader)
add_dependencies(ur_loader_test ur_mock_adapter ur_foreign_adapter ur_c_client)
