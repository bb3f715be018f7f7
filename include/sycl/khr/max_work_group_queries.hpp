// sycl_khr_max_work_group_queries
#pragma once

#include <sycl/range.hpp>

namespace sycl::khr::info::device {

template <int Dimensions = 3> struct max_work_group_range {
  using return_type = range<Dimensions>;
};

struct max_work_group_range_size {
  using return_type = std::size_t;
};

} // namespace sycl::khr::info::device
