// The public graph classes.
#include "runtime/graph/executable.hpp"
#include "runtime/graph/print.hpp"

#include <algorithm>

namespace sycl {

using namespace ::falx::runtime;

void handler::ext_oneapi_graph(const detail::executable_graph& graph) {
  executable& submitted = *impl_of(graph);
  if (&submitted.context() != &group_.context || &submitted.device() != &group_.device)
    fail(errc::invalid,
         "a graph can be submitted only to the context and device that it was made for");
  group_.set_action(no_action{});
  group_.submitted_graph = &submitted;
}

namespace ext::oneapi::experimental {
namespace {

using modifiable = command_graph<graph_state::modifiable>;
using finalized = command_graph<graph_state::executable>;

/// Runs the program's function, without the lock, and makes its command another choice.
void add_choice(graph_impl& graph, sycl::detail::group_function function, node_body& body) {
  command_group group(*graph.context, *graph.device);
  group.building = &graph;
  group.build(function);
  if (group.barrier != barrier_kind::none)
    fail(errc::invalid,
         "a barrier belongs to a queue, so it can be recorded but not added; add an empty node");
  graph.check_buffers(body.choices.emplace_back(group));
  body.earlier.emplace_back(group.earlier.begin(), group.earlier.end());
}

node add_node(graph_impl& graph, const ref<node_body>& body, list_view<node> earlier,
              const property_list& properties) {
  const std::lock_guard lock(graph_mutex());
  graph.check_not_recording();
  std::vector<node_impl*> predecessors = graph.dependencies_of(body->choices[0], body->earlier[0]);
  for (std::size_t choice = 1; choice < body->choices.size(); ++choice)
    if (graph.dependencies_of(body->choices[choice], body->earlier[choice]) != predecessors)
      fail(errc::invalid,
           "the command groups of a dynamic_command_group must have the same dependencies");
  for (const node& each : earlier) predecessors.push_back(&graph.own(*impl_of(each)));
  if (properties.has_property<property::node::depends_on_all_leaves>())
    std::ranges::copy(graph.leaves(), std::back_inserter(predecessors));
  // Events hold their nodes, so a chain of them would be destroyed by recursion.
  if (body->graph_id == 0) body->earlier.clear();
  return {from_impl, &graph.add(body, std::move(predecessors))};
}

} // namespace

dynamic_command_group::dynamic_command_group(sycl::detail::from_impl_t,
                                             const command_graph<>& graph, std::size_t count)
    : handle(from_impl, make_ref<node_body>()) {
  if (count == 0) fail(errc::invalid, "a dynamic_command_group needs at least one command group");
  impl_->graph_id = graph.get_id();
}

void dynamic_command_group::add(const command_graph<>& graph,
                                sycl::detail::group_function function) {
  add_choice(*impl_of(graph), function, *impl_);
  const node_type type = impl_->choices.back().type;
  if ((type != node_type::kernel && type != node_type::host_task) ||
      type != impl_->choices.front().type)
    fail(errc::invalid, "a dynamic_command_group holds either only kernels or only host tasks");
}

modifiable::command_graph(const context& owner, const device& target,
                          const property_list& properties)
    : handle(from_impl, make_ref<graph_impl>(impl_of(owner), impl_of(target), properties)) {}

modifiable::command_graph(const queue& like, const property_list& properties)
    : command_graph(like.get_context(), like.get_device(), properties) {}

modifiable::command_graph(const device& target, const property_list& properties)
    : command_graph(context(from_impl, default_context(*impl_of(target))), target, properties) {}

finalized modifiable::finalize(const property_list& properties) const {
  const std::lock_guard lock(graph_mutex());
  return {from_impl, make_ref<executable>(*impl_, properties)};
}

void modifiable::begin_recording(const queue& source, const property_list&) {
  const std::lock_guard lock(graph_mutex());
  impl_->begin_recording(*impl_of(source));
}

void modifiable::end_recording() {
  const std::lock_guard lock(graph_mutex());
  impl_->end_recording();
}

void modifiable::end_recording(const queue& source) {
  const std::lock_guard lock(graph_mutex());
  impl_->end_recording(*impl_of(source));
}

node modifiable::add_choices(const dynamic_command_group& choices, list_view<node> earlier,
                             const property_list& properties) {
  if (impl_of(choices)->graph_id != get_id())
    fail(errc::invalid, "the dynamic_command_group was made for another graph");
  return add_node(*impl_, impl_of(choices), earlier, properties);
}

node modifiable::add_function(sycl::detail::group_function function, list_view<node> earlier,
                              const property_list& properties) {
  const auto body = make_ref<node_body>();
  add_choice(*impl_, function, *body);
  return add_node(*impl_, body, earlier, properties);
}

void modifiable::make_edge(const node& from, const node& to) {
  const std::lock_guard lock(graph_mutex());
  impl_->check_not_recording();
  impl_->make_edge(*impl_of(from), *impl_of(to));
}

void modifiable::print(list_view<char> path, bool verbose) const {
  write_graphviz(*impl_, path, verbose);
}

owned_list<node> modifiable::nodes(bool only_roots) const {
  const std::lock_guard lock(graph_mutex());
  std::vector<node_impl*> chosen = impl_->nodes();
  if (only_roots)
    std::erase_if(chosen, [](const node_impl* each) { return !each->predecessors.empty(); });
  return handles_of(chosen);
}

bool modifiable::empty() const {
  const std::lock_guard lock(graph_mutex());
  return impl_->nodes().empty();
}

std::size_t modifiable::get_id() const noexcept { return impl_->id; }

void finalized::update(const node& changed) { update_nodes({&changed, 1}); }

void finalized::update_nodes(list_view<node> changed) {
  std::vector<node_impl*> nodes;
  for (const node& each : changed) nodes.push_back(impl_of(each).get());
  const std::lock_guard lock(graph_mutex());
  impl_->update(nodes);
}

void finalized::update(const modifiable& source) {
  const std::lock_guard lock(graph_mutex());
  impl_->update(*impl_of(source));
}

std::size_t finalized::get_required_mem_size() const noexcept { return impl_->owned_bytes(); }

} // namespace ext::oneapi::experimental
} // namespace sycl
