falx_sources(sources)
falx_room(falx_test_support SOURCES ${sources} USES falx_support)
target_include_directories(falx_test_support PUBLIC "${PROJECT_SOURCE_DIR}/tests")
