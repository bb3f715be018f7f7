# The paths at which DPC++ keeps its headers. falx++ searches this folder last.
set(folder "${PROJECT_BINARY_DIR}/include/falx-dpcpp")

# Each of these gives all of <sycl/sycl.hpp>.
set(forwards
  sycl.hpp image.hpp sycl/access/access.hpp sycl/builtins_utils_scalar.hpp sycl/feature_test.hpp
  sycl/group_algorithm.hpp sycl/group_barrier.hpp sycl/half_type.hpp sycl/info/info_desc.hpp
  sycl/known_identity.hpp sycl/memory_enums.hpp sycl/pointers.hpp sycl/properties/all_properties.hpp
  sycl/properties/queue_properties.hpp sycl/specialization_id.hpp sycl/sycl_span.hpp sycl/types.hpp
  sycl/usm/usm_allocator.hpp sycl/usm/usm_enums.hpp sycl/vector.hpp sycl/detail/core.hpp)
foreach(name atomic_ref.hpp bfloat16_math.hpp device_global/device_global.hpp
             experimental/async_alloc/async_alloc.hpp experimental/bfloat16_math.hpp
             experimental/ballot_group.hpp experimental/chunk.hpp experimental/fixed_size_group.hpp
             experimental/fragment.hpp experimental/opportunistic_group.hpp
             experimental/tangle_group.hpp matrix/matrix-intel.hpp matrix/matrix-unified.hpp
             kernel_properties/properties.hpp properties/properties.hpp sub_group.hpp)
  list(APPEND forwards sycl/ext/oneapi/${name})
endforeach()
foreach(path IN LISTS forwards)
  file(CONFIGURE OUTPUT "${folder}/${path}" CONTENT "#pragma once\n#include <sycl/sycl.hpp>\n")
endforeach()

file(CONFIGURE OUTPUT "${folder}/sycl/ext/oneapi/experimental/sycl_complex.hpp"
     CONTENT "#pragma once\n#include <sycl/ext/oneapi/experimental/complex/complex.hpp>\n")

foreach(table aspects.def aspects_deprecated.def)
  configure_file(${table} "${folder}/sycl/info/${table}" COPYONLY)
endforeach()
install(DIRECTORY "${folder}" DESTINATION include)
