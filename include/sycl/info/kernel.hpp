#pragma once

#include <sycl/range.hpp>

#include <cstdint>
#include <string>

#define FALX_INFO(name, type)                                                                      \
  struct name {                                                                                    \
    using return_type = type;                                                                      \
  };

namespace sycl {
class context;
} // namespace sycl

namespace sycl::info::kernel {
FALX_INFO(num_args, std::uint32_t)
FALX_INFO(attributes, std::string)
// SYCL 1.2.1's.
FALX_INFO(function_name, std::string)
FALX_INFO(context, sycl::context)
} // namespace sycl::info::kernel

namespace sycl::info::kernel_device_specific {
FALX_INFO(global_work_size, range<3>)
FALX_INFO(work_group_size, std::size_t)
FALX_INFO(compile_work_group_size, range<3>)
FALX_INFO(preferred_work_group_size_multiple, std::size_t)
FALX_INFO(private_mem_size, std::size_t)
FALX_INFO(max_num_sub_groups, std::uint32_t)
FALX_INFO(compile_num_sub_groups, std::uint32_t)
FALX_INFO(max_sub_group_size, std::uint32_t)
FALX_INFO(compile_sub_group_size, std::uint32_t)
} // namespace sycl::info::kernel_device_specific

namespace sycl::ext::oneapi::experimental::info::kernel_queue_specific {
FALX_INFO(max_num_work_groups, std::size_t)
} // namespace sycl::ext::oneapi::experimental::info::kernel_queue_specific

#undef FALX_INFO
