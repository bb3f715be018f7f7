// The nodes of a modifiable graph. graph_mutex() guards all of this.
#pragma once

#include "runtime/queues/command_group.hpp"

#include <sycl/ext/oneapi/experimental/graph_node.hpp>

namespace falx::runtime {

class graph_impl;
using sycl::ext::oneapi::experimental::node_type;

/// One lock for building any graph: it is never held while a program's function runs, nor taken to
/// submit one.
std::recursive_mutex& graph_mutex();

struct parameter_impl : shared_object {
  std::vector<std::byte> bytes;
  /// Set if the value is an accessor.
  ref<accessor_impl> accessor;
  /// Grows with every update of any parameter, so that the latest one wins.
  std::uint64_t version = 0;
};

/// What a command group asked for, kept for later.
struct recipe {
  recipe() = default;
  /// Throws errc::invalid for a group that no graph can hold.
  explicit recipe(const command_group& group);

  /// A copy with the dynamic parameters' present values, ready to run.
  recipe snapshot(context_impl& context, device_impl& device) const;

  node_type type = node_type::empty;
  action what;
  ref<shared_object> kept;
  /// The executable of a sub-graph.
  ref<command_batch> graph;
  std::vector<requirement> requirements;
  std::vector<parameter_binding> parameters;
};

/// What a node runs. Only that of a dynamic_command_group has several choices, or several nodes.
struct node_body : shared_object {
  std::vector<recipe> choices;
  std::size_t active = 0;
  /// For a dynamic_command_group: its graph, and the events that each choice depends on.
  std::uint64_t graph_id = 0;
  std::vector<std::vector<sycl::event>> earlier;
};

struct node_impl : shared_object {
  recipe& current() const { return body->choices[body->active]; }

  ref<node_body> body;
  /// Null once the graph is gone, and then the node has no edges.
  graph_impl* graph = nullptr;
  /// In the order of addition.
  std::uint32_t index = 0;
  std::vector<node_impl*> predecessors;
  std::vector<node_impl*> successors;
};

std::vector<sycl::ext::oneapi::experimental::node> handles_of(std::span<node_impl* const> nodes);

const char* name_of(node_type type);

} // namespace falx::runtime
