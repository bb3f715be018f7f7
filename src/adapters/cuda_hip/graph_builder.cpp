#include "adapters/cuda_hip/graph_builder.hpp"

#include "adapters/cuda_hip/transfers.hpp"

namespace falx::adapter::cuda_hip {
namespace {

/// Adds the steps of one operation, each after the last.
struct chain {
  template <class Step> void operator()(const Step& step) {
    last = driver::add_node(graph, last ? driver::node_list(&last, 1) : after, step);
  }

  graph_handle graph;
  driver::node_list after;
  node_handle last = nullptr;
};

bool is_pageable(const void* address) {
  return driver::locate(address).kind == driver::memory_kind::pageable;
}

} // namespace

graph_builder::graph_builder(device& target) : handle(driver::create_graph()), device_(target) {}

graph_builder::~graph_builder() { driver::destroy(handle); }

node_handle graph_builder::add(driver::node_list after) {
  return after.size() == 1 ? after.front() : driver::add_node(handle, after);
}

node_handle graph_builder::add(driver::node_list after, const driver::kernel_launch& call) {
  const bool early = call.mode == driver::launch_mode::dependent &&
                     device_.facts.dependent_graph_edges && after.size() == 1 &&
                     open_kernels_.erase(after.front()) == 1;
  node_handle added = driver::add_node(handle, early ? driver::node_list() : after, call);
  if (early) {
    driver::add_dependent_edge(handle, after.front(), added);
    early_.insert(added);
  }
  open_kernels_.insert(added);
  return added;
}

node_handle graph_builder::add(driver::node_list after, const copy_operation& box) {
  copies_pageable_memory_ |= is_pageable(box.to) || is_pageable(box.from);
  chain steps{handle, after};
  split_copy(box, std::ref(steps));
  return steps.last;
}

node_handle graph_builder::add(driver::node_list after, const fill_operation& rows) {
  fill_operation kept = rows;
  kept.pattern = patterns_.emplace_back(rows.pattern.begin(), rows.pattern.end());
  chain steps{handle, after};
  split_fill(kept, std::ref(steps),
             [&](const copy_operation& box) { split_copy(box, std::ref(steps)); });
  return steps.last;
}

} // namespace falx::adapter::cuda_hip
