#pragma once

#include "harness/every_device.hpp"

namespace falx::test {

namespace ext = sycl::ext::oneapi::experimental;
namespace graph_property = ext::property::graph;
using after = ext::property::node::depends_on;

inline sycl::queue in_order_like(const sycl::queue& queue) {
  return sycl::queue(queue.get_context(), queue.get_device(), sycl::property::queue::in_order{});
}

/// `*to = *to * factor + addend`, with its arguments in that order.
struct affine {
  void operator()() const { *to = *to * factor + addend; }

  int* to;
  int factor;
  int addend;
};

inline auto running(affine kernel) {
  return [=](sycl::handler& group) { group.single_task(kernel); };
}

} // namespace falx::test
