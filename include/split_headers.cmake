# sycl_khr_split_headers. Each row is a header of the extension, then the headers that it stands for.
set(split_headers
  "accessor accessor host_accessor local_accessor"
  "atomic atomic atomic_ref"
  "backend opencl_interop"
  "bit bit_cast"
  "buffer buffer"
  "builtins_common builtins/common"
  "builtins_geometric builtins/geometric"
  "builtins_integer builtins/integer"
  "builtins_math builtins/math builtins/derived_math builtins/native_math"
  "builtins_relational builtins/relational"
  "byte aliases"
  "context context"
  "device device device_selector khr/max_work_group_queries"
  "event event"
  "exception exception"
  "functional functional"
  "group_algorithms group_scans"
  "groups group_functions khr/group_interface"
  "half half"
  "handler handler"
  "hierarchical_parallelism group"
  "image image"
  "index_space nd_item khr/work_item_queries"
  "interop_handle interop_handle"
  "kernel_bundle kernel"
  "kernel_handler kernel_handler"
  "marray aliases"
  "math builtins"
  "multi_ptr khr/addrspace_cast"
  "platform platform"
  "property_list property_list"
  "queue queue"
  "reduction reduction functional"
  "span span"
  "stream stream"
  "type_traits aspect functional group_functions is_device_copyable multi_ptr property_list"
  "usm usm usm_allocator"
  "vec aliases"
  "version version")

set(folder "${PROJECT_BINARY_DIR}/include/falx-dpcpp/sycl/khr/split_headers")
foreach(row IN LISTS split_headers)
  separate_arguments(parts UNIX_COMMAND "${row}")
  list(POP_FRONT parts name)
  list(PREPEND parts version)
  list(TRANSFORM parts REPLACE ".+" "#include <sycl/\\0.hpp>\n")
  string(JOIN "" lines "#pragma once\n" ${parts})
  file(CONFIGURE OUTPUT "${folder}/${name}.hpp" CONTENT "${lines}")
endforeach()
