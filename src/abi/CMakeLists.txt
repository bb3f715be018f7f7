add_library(falx_abi INTERFACE)
target_include_directories(falx_abi INTERFACE "${PROJECT_SOURCE_DIR}/src")
