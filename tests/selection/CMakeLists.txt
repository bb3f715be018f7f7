find_package(nlohmann_json 3.11 REQUIRED)

falx_test(selection_test SOURCES settings_test.cpp rules_test.cpp falx_ls_test.cpp
          USES falx_selection nlohmann_json::nlohmann_json)
add_dependencies(selection_test product falx_fake_cuda)
