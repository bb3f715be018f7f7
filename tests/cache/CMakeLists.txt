falx_test(cache_test SOURCES store_test.cpp programs_test.cpp USES falx_cache)
add_dependencies(cache_test global_objects)
