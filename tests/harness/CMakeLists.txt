falx_sources(sources)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
falx_room(falx_test_support SOURCES ${sources} USES falx_support)
target_include_directories(falx_test_support PUBLIC "${PROJECT_SOURCE_DIR}/tests")

falx_room(falx_test_main SOURCES main.cpp USES GTest::gtest)
target_compile_options(falx_test_main PRIVATE -O0)
configure_file(CTestCustom.cmake.in "${PROJECT_BINARY_DIR}/CTestCustom.cmake" @ONLY)
