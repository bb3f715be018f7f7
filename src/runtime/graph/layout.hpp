// The fixed shape of an executable graph: sub-graphs flattened, and cut where the host takes part.
#pragma once

#include "runtime/graph/node.hpp"

#include <unordered_map>

namespace falx::runtime {

using step_index = std::uint32_t;

/// A node, or the entry to a sub-graph. A sub-graph is its entry, then its steps, then its node.
struct step {
  /// Null for an entry.
  ref<node_impl> origin;
  node_type type;
  std::vector<step_index> earlier;
  /// The entry, for a sub-graph's node; otherwise the step itself.
  step_index first;
  std::uint32_t segment = 0;

  /// No command buffer can hold it.
  bool stands_alone() const {
    return type == node_type::host_task || type == node_type::native_command;
  }
};

/// Steps that go into one command buffer, or one that stands alone.
struct segment {
  std::vector<step_index> steps;
  std::vector<std::uint32_t> earlier;
  bool is_last = true;
};

/// Steps and segments each come after all that they depend on.
struct layout : shared_object {
  /// Takes time in proportion to the nodes and edges. Throws errc::invalid for a cycle.
  explicit layout(const std::vector<node_impl*>& nodes);

  /// Throws errc::invalid for a node that is neither the graph's nor a sub-graph's.
  step_index step_of(const node_impl& node) const;

  std::vector<step> steps;
  std::vector<segment> segments;
  /// The steps of the graph's own nodes, by their index.
  std::vector<step_index> own_steps;

private:
  step_index add_step(node_impl* origin, node_type type, std::vector<step_index> earlier);
  void add_node(node_impl& node);
  void cut_into_segments();

  std::unordered_map<const node_impl*, step_index> inner_steps_;
};

} // namespace falx::runtime
