#pragma once

#include "adapters/cuda_hip/device.hpp"

#include <deque>
#include <unordered_set>

namespace falx::adapter::cuda_hip {

/// A driver graph, made from operations. It holds what its nodes point to, so it must outlive the
/// launches of its executables. The device's context must be current.
class graph_builder {
public:
  explicit graph_builder(device& target);
  graph_builder(const graph_builder&) = delete;
  graph_builder& operator=(const graph_builder&) = delete;
  ~graph_builder();

  /// Each adds one or more nodes, and returns the one that ends last.
  node_handle add(driver::node_list after);
  node_handle add(driver::node_list after, const driver::kernel_launch& call);
  node_handle add(driver::node_list after, const copy_operation& box);
  node_handle add(driver::node_list after, const fill_operation& rows);

  /// Whether a kernel's node can start before its predecessor has ended.
  bool starts_early(node_handle kernel) const { return early_.contains(kernel); }
  bool copies_pageable_memory() const { return copies_pageable_memory_; }

  const graph_handle handle;

private:
  device& device_;
  /// The kernels that no dependent edge leaves yet.
  std::unordered_set<node_handle> open_kernels_;
  std::unordered_set<node_handle> early_;
  std::deque<std::vector<std::byte>> patterns_;
  bool copies_pageable_memory_ = false;
};

} // namespace falx::adapter::cuda_hip
