#include "runtime/graph/layout.hpp"

#include "runtime/graph/executable.hpp"

#include <algorithm>

namespace falx::runtime {

layout::layout(const std::vector<node_impl*>& nodes) : own_steps(nodes.size()) {
  std::vector<std::size_t> missing;
  std::vector<node_impl*> order;
  missing.reserve(nodes.size());
  for (node_impl* each : nodes)
    if (missing.emplace_back(each->predecessors.size()) == 0) order.push_back(each);
  steps.reserve(nodes.size());
  for (std::size_t next = 0; next < order.size(); ++next) {
    add_node(*order[next]);
    for (node_impl* later : order[next]->successors)
      if (--missing[later->index] == 0) order.push_back(later);
  }
  if (order.size() != nodes.size()) fail(errc::invalid, "the graph has a cycle");
  // A submission of an empty graph has a place in its queue, and times, like any other.
  if (steps.empty()) add_step(nullptr, node_type::empty, {});
  cut_into_segments();
}

step_index layout::add_step(node_impl* origin, node_type type, std::vector<step_index> earlier) {
  const step_index index = steps.size();
  steps.push_back({origin, type, std::move(earlier), index});
  return index;
}

void layout::add_node(node_impl& node) {
  std::vector<step_index> earlier;
  earlier.reserve(node.predecessors.size());
  for (const node_impl* each : node.predecessors) earlier.push_back(own_steps[each->index]);
  const recipe& command = node.current();
  if (!command.graph) {
    own_steps[node.index] = add_step(&node, command.type, std::move(earlier));
    return;
  }

  const step_index entry = add_step(nullptr, node_type::empty, std::move(earlier));
  const std::vector<step>& inner = static_cast<const executable&>(*command.graph).shape().steps;
  std::vector<bool> followed(inner.size());
  for (step copy : inner) {
    for (step_index& each : copy.earlier) {
      followed[each] = true;
      each += entry + 1;
    }
    if (copy.earlier.empty()) copy.earlier.push_back(entry);
    copy.first += entry + 1;
    inner_steps_.emplace(copy.origin.get(), steps.size());
    steps.push_back(std::move(copy));
  }
  std::vector<step_index> ends;
  for (step_index i = 0; i < inner.size(); ++i)
    if (!followed[i]) ends.push_back(entry + 1 + i);
  own_steps[node.index] = add_step(&node, node_type::subgraph, std::move(ends));
  steps.back().first = entry;
}

// A step's level is the most host steps on any path to it. Each level is one command buffer, and
// then its host steps.
void layout::cut_into_segments() {
  struct level {
    segment together;
    std::vector<step_index> alone;
  };
  std::vector<level> levels;
  std::vector<std::uint32_t> level_of(steps.size());
  for (step_index i = 0; i < steps.size(); ++i) {
    for (const step_index each : steps[i].earlier)
      level_of[i] = std::max(level_of[i], level_of[each] + steps[each].stands_alone());
    if (level_of[i] == levels.size()) levels.emplace_back();
    (steps[i].stands_alone() ? levels[level_of[i]].alone : levels[level_of[i]].together.steps)
        .push_back(i);
  }
  for (level& each : levels) {
    if (!each.together.steps.empty()) segments.push_back(std::move(each.together));
    for (const step_index alone : each.alone) segments.push_back({{alone}});
  }

  for (std::uint32_t index = 0; index < segments.size(); ++index) {
    std::vector<std::uint32_t>& earlier = segments[index].earlier;
    for (const step_index member : segments[index].steps) {
      steps[member].segment = index;
      for (const step_index each : steps[member].earlier)
        if (steps[each].segment != index) earlier.push_back(steps[each].segment);
    }
    std::ranges::sort(earlier);
    earlier.erase(std::ranges::unique(earlier).begin(), earlier.end());
    for (const std::uint32_t each : earlier) segments[each].is_last = false;
  }
}

step_index layout::step_of(const node_impl& node) const {
  if (node.index < own_steps.size() && steps[own_steps[node.index]].origin.get() == &node)
    return own_steps[node.index];
  const auto found = inner_steps_.find(&node);
  if (found == inner_steps_.end())
    fail(errc::invalid, "the node is not part of the executable graph");
  return found->second;
}

} // namespace falx::runtime
