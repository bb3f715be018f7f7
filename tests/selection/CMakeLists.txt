falx_test(selection_test SOURCES settings_test.cpp files_test.cpp rules_test.cpp falx_ls_test.cpp
          USES falx_selection)
target_compile_definitions(selection_test PRIVATE FALX_MANUAL="${PROJECT_SOURCE_DIR}/docs")
add_dependencies(selection_test product falx_fake_cuda)
