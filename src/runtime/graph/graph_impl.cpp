#include "runtime/graph/graph_impl.hpp"

#include "runtime/queues/event_impl.hpp"

#include <sycl/ext/oneapi/experimental/graph.hpp>

#include <algorithm>
#include <unordered_set>

namespace falx::runtime {
namespace {

namespace graph_property = sycl::ext::oneapi::experimental::property::graph;

std::atomic<std::uint64_t> graphs_made{0};

/// A sub-graph has the requirements of all its nodes.
std::vector<requirement> requirements_of(const recipe& command) {
  std::vector<requirement> all = command.requirements;
  if (command.graph) {
    const std::lock_guard lock(command.graph->mutex);
    all.insert(all.end(), command.graph->requirements.begin(), command.graph->requirements.end());
  }
  return all;
}

void connect(node_impl& from, node_impl& to) {
  from.successors.push_back(&to);
  to.predecessors.push_back(&from);
}

void remove_repeats(std::vector<node_impl*>& nodes) {
  std::ranges::sort(nodes, {}, &node_impl::index);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
}

} // namespace

graph_impl::graph_impl(ref<context_impl> in, ref<device_impl> on, sycl::property_list options)
    : context(std::move(in)), device(std::move(on)), properties(std::move(options)),
      id(++graphs_made) {
  if (!context->contains(*device))
    fail(errc::invalid, device->description(), " is not in the graph's context");
}

graph_impl::~graph_impl() {
  {
    const std::lock_guard lock(graph_mutex());
    end_recording();
    for (node_impl* each : nodes_) {
      each->graph = nullptr;
      each->predecessors.clear();
      each->successors.clear();
    }
  }
  for (node_impl* each : nodes_) each->release();
}

std::vector<node_impl*> graph_impl::leaves() const {
  std::vector<node_impl*> found = nodes_;
  std::erase_if(found, [](const node_impl* each) { return !each->successors.empty(); });
  return found;
}

node_impl& graph_impl::own(node_impl& node) const {
  if (node.graph != this) fail(errc::invalid, "the node belongs to another graph");
  return node;
}

void graph_impl::check_buffers(const recipe& command) const {
  for (const requirement& each : command.requirements) {
    if (!properties.has_property<graph_property::assume_buffer_outlives_graph>())
      fail(errc::invalid,
           "a graph can use buffers only if it has property::graph::assume_buffer_outlives_graph");
    if (each.access.writes && each.memory().writes_back)
      fail(errc::invalid, "a graph cannot write to a buffer that is copied back when it is "
                          "destroyed; call set_write_back(false) on it");
  }
}

std::vector<node_impl*> graph_impl::dependencies_of(const recipe& command,
                                                    std::span<const sycl::event> events) {
  std::vector<node_impl*> found;
  for (const sycl::event& each : events) {
    const event_impl& event = *impl_of(each);
    auto* node = static_cast<node_impl*>(event.recorded_node());
    if (!node && !event.home()) continue;
    if (!node || node->graph != this)
      fail(errc::invalid, "a node can depend only on events that were recorded to its own graph");
    found.push_back(node);
  }
  for (const requirement& needed : requirements_of(command))
    order_of(needed.memory()).add_conflicts(needed.access, found);
  remove_repeats(found);
  return found;
}

access_order<node_impl*>& graph_impl::order_of(storage& buffer) {
  return buffers_.try_emplace(&buffer, buffer.bytes()).first->second;
}

node_impl& graph_impl::add(ref<node_body> body, std::vector<node_impl*> predecessors) {
  const ref<node_impl> node = make_ref<node_impl>();
  node->body = std::move(body);
  node->graph = this;
  node->index = nodes_.size();
  nodes_.push_back(node.get());
  node->retain();
  remove_repeats(predecessors);
  for (node_impl* each : predecessors) connect(*each, *node);
  for (const recipe& choice : node->body->choices)
    for (const requirement& needed : requirements_of(choice))
      order_of(needed.memory()).record(needed.access, node.get());
  return *node;
}

bool graph_impl::reaches(node_impl& from, const node_impl& to) const {
  if (to.predecessors.empty() || (edges_lead_forward_ && to.index < from.index)) return false;
  std::unordered_set<const node_impl*> seen;
  for (std::vector<node_impl*> open{&from}; !open.empty();) {
    const node_impl* const next = open.back();
    open.pop_back();
    if (next == &to) return true;
    for (node_impl* each : next->successors)
      if (seen.insert(each).second) open.push_back(each);
  }
  return false;
}

void graph_impl::make_edge(node_impl& from, node_impl& to) {
  if (&own(from) == &own(to)) fail(errc::invalid, "an edge cannot lead from a node to itself");
  if (from.successors.size() < to.predecessors.size() ? std::ranges::count(from.successors, &to)
                                                      : std::ranges::count(to.predecessors, &from))
    return;
  if (!properties.has_property<graph_property::no_cycle_check>() && reaches(to, from))
    fail(errc::invalid, "an edge from node ", from.index, " to node ", to.index,
         " would close a cycle");
  edges_lead_forward_ &= from.index < to.index;
  connect(from, to);
}

void* graph_impl::allocate(std::size_t bytes, const queue_impl* queue) {
  for (owned_memory& each : owned_)
    if (queue && each.freed_on == queue && each.bytes >= bytes) {
      each.freed_on = nullptr;
      return each.memory->data();
    }
  return owned_.emplace_back(make_ref<device_memory>(*context, *device, bytes), bytes)
      .memory->data();
}

void graph_impl::free(void* pointer, const queue_impl* queue) {
  const auto found = std::ranges::find_if(
      owned_, [&](const owned_memory& each) { return each.memory->data() == pointer; });
  if (found == owned_.end())
    fail(errc::invalid, "async_free: the pointer does not come from an async_malloc of this graph");
  if (queue && queue->in_order()) found->freed_on = queue;
}

std::vector<ref<shared_object>> graph_impl::allocations() const {
  std::vector<ref<shared_object>> all;
  all.reserve(owned_.size());
  for (const owned_memory& each : owned_) all.emplace_back(each.memory.get());
  return all;
}

std::size_t graph_impl::allocated_bytes() const {
  std::size_t total = 0;
  for (const owned_memory& each : owned_) total += each.bytes;
  return total;
}

} // namespace falx::runtime
