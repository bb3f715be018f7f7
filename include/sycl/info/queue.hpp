#pragma once

namespace sycl {
class context;
class device;
} // namespace sycl

namespace sycl::info::queue {

struct context {
  using return_type = sycl::context;
};
struct device {
  using return_type = sycl::device;
};

} // namespace sycl::info::queue
