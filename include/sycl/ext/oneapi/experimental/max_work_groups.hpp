// How many work-groups a launch may have.
#pragma once

#include <cstddef>

namespace sycl {
template <int Dimensions> class id;
}

namespace sycl::ext::oneapi::experimental::info::device {

/// In each dimension.
template <int Dimensions> struct max_work_groups {
  using return_type = id<Dimensions>;
};

/// In all dimensions together.
struct max_global_work_groups {
  using return_type = std::size_t;
};

} // namespace sycl::ext::oneapi::experimental::info::device
