find_package(nlohmann_json 3.11 REQUIRED)

falx_room(falx_device_check SOURCES falx-ls/check.cpp USES falx_maths)
falx_loads_plugin(falx_device_check)

add_executable(falx-ls falx-ls/main.cpp falx-ls/listing.cpp falx-ls/json_output.cpp)
target_compile_options(falx-ls PRIVATE "SHELL:-include runtime/host_only.hpp")
target_link_libraries(falx-ls PRIVATE falx falx_device_check falx_support nlohmann_json::nlohmann_json)
falx_ship(falx-ls bin)

add_executable(falx-compile falx-compile/main.cpp)
target_link_libraries(falx-compile PRIVATE falx falx_cache falx_image falx_support)
falx_ship(falx-compile bin)

# It loads the JIT's library, so that LLVM is linked only once.
add_executable(falx-opt falx-opt/main.cpp falx-opt/options.cpp)
target_link_libraries(falx-opt PRIVATE falx_support)
add_dependencies(falx-opt falx_jit)
falx_ship(falx-opt bin)

add_library(falx_redirect MODULE falx-run/redirect.c)
falx_ship(falx_redirect lib/falx)
configure_file(falx-run/falx-run "${PROJECT_BINARY_DIR}/bin/falx-run" @ONLY)
install(PROGRAMS "${PROJECT_BINARY_DIR}/bin/falx-run" DESTINATION bin)
