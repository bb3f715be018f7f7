# The runtime, the CPU adapter and their tests once more, for each sanitizer. Each is one unoptimised
# translation unit, which builds several times faster than its files do. The plugin, the JIT and the
# loader are the ordinary ones.

option(FALX_TEST_SANITIZERS "Also build the runtime's tests under the sanitizers" OFF)
if(NOT FALX_TEST_SANITIZERS)
  return()
endif()

# sanitize(TARGET SANITIZERS FROM...): builds the sources of the targets FROM into TARGET.
function(sanitize target sanitizers)
  foreach(original IN LISTS ARGN)
    get_target_property(sources ${original} SOURCES)
    get_target_property(folder ${original} SOURCE_DIR)
    list(TRANSFORM sources PREPEND "${folder}/" REGEX "^[^/]")
    list(TRANSFORM sources REPLACE "/\\./" /)
    target_sources(${target} PRIVATE ${sources})
  endforeach()
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF BUILD_RPATH_USE_ORIGIN ON)
  target_compile_options(${target} PRIVATE
    -fsanitize=${sanitizers} -fno-sanitize-recover=all
    -O0 -gline-tables-only -w)
  target_link_options(${target} PRIVATE -fsanitize=${sanitizers})
endfunction()

# It defines specialisations that other files use.
set_property(SOURCE "${PROJECT_SOURCE_DIR}/src/runtime/platform/device_info.cpp"
             PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

# A sanitizer calls its __cxa_atexit while it is still starting. Unoptimised, that would call other
# files' instrumented copies of inline functions.
set_source_files_properties("${PROJECT_SOURCE_DIR}/src/runtime/exit/postponed_handlers.cpp"
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-fno-sanitize=all;-O2")

function(sanitized_tests name sanitizers)
  set(folder "${PROJECT_BINARY_DIR}/tests/${name}")
  file(MAKE_DIRECTORY "${folder}")
  file(CREATE_LINK ../../lib/falx "${folder}/falx" SYMBOLIC)

  add_library(${name}_runtime SHARED)
  sanitize(${name}_runtime ${sanitizers} falx_runtime)
  get_target_property(libraries falx_runtime LINK_LIBRARIES)
  target_link_libraries(${name}_runtime PUBLIC falx_headers PRIVATE ${libraries})
  target_compile_options(${name}_runtime PRIVATE "SHELL:-include runtime/host_only.hpp")
  set_target_properties(${name}_runtime PROPERTIES
    OUTPUT_NAME falx SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY "${folder}")

  add_library(${name}_adapter MODULE)
  sanitize(${name}_adapter ${sanitizers}
           falx_adapter_common falx_adapter_calls falx_adapter_cpu ur_adapter_native_cpu)
  target_link_libraries(${name}_adapter PRIVATE falx_support falx_abi "${FALX_HWLOC}"
                        "$<LINK_LIBRARY:WHOLE_ARCHIVE,falx_ur_adapter>")
  target_link_options(${name}_adapter PRIVATE LINKER:-z,nodelete)
  set_target_properties(${name}_adapter PROPERTIES
    OUTPUT_NAME ur_adapter_native_cpu LIBRARY_OUTPUT_DIRECTORY "${folder}")

  set(test ${name}_sanitizer_test)
  falx_test(${test} SOURCES ../cases/ordering_test.cpp ../code_choice/service_test.cpp
            USES ${name}_runtime)
  sanitize(${test} ${sanitizers} commands_test graph_test faults_test)
  falx_compiles_kernels(${test})
  add_dependencies(${test} ${name}_adapter unloadable_kernels constructor_kernel steady_library)
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT
    "UR_ADAPTERS_FORCE_LOAD=${folder}/libur_adapter_native_cpu.so"
    "ASAN_OPTIONS=allocator_may_return_null=1"
    "TSAN_OPTIONS=allocator_may_return_null=1 die_after_fork=0")
endfunction()

sanitized_tests(thread thread)
sanitized_tests(address address,undefined)
