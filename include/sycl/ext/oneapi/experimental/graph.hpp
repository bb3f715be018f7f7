// sycl_ext_oneapi_graph: commands that are defined once and submitted many times.
#pragma once

#include <sycl/ext/oneapi/experimental/graph_node.hpp>
#include <sycl/queue.hpp>

namespace falx::runtime {
class executable;
class graph_impl;
} // namespace falx::runtime

namespace sycl::ext::oneapi::experimental {

namespace property::graph {
struct no_cycle_check
    : sycl::detail::property_base<sycl::detail::property_key::graph_no_cycle_check> {};
struct assume_buffer_outlives_graph
    : sycl::detail::property_base<sycl::detail::property_key::graph_assume_buffer_outlives_graph> {
};
struct updatable : sycl::detail::property_base<sycl::detail::property_key::graph_updatable> {};
struct enable_profiling
    : sycl::detail::property_base<sycl::detail::property_key::graph_enable_profiling> {};
} // namespace property::graph

template <>
class FALX_API command_graph<graph_state::executable>
    : public sycl::detail::handle<command_graph<graph_state::executable>,
                                  ::falx::runtime::executable> {
public:
  using handle::handle;
  command_graph() = delete;

  /// Submissions that were made before an update keep the old values.
  void update(const node& changed);
  FALX_RELEASED_OVERLOAD void update(const std::vector<node>& changed) { update_nodes(changed); }
  void update(const command_graph<graph_state::modifiable>& source);

  std::size_t get_required_mem_size() const noexcept;

private:
  void update_nodes(sycl::detail::list_view<node> changed);
};

template <>
class FALX_API command_graph<graph_state::modifiable>
    : public sycl::detail::handle<command_graph<graph_state::modifiable>,
                                  ::falx::runtime::graph_impl> {
public:
  using handle::handle;

  command_graph(const context& owner, const device& target, const property_list& properties = {});
  command_graph(const queue& like, const property_list& properties = {});
  explicit command_graph(const device& target, const property_list& properties = {});

  command_graph<graph_state::executable> finalize(const property_list& properties = {}) const;

  void begin_recording(const queue& source, const property_list& properties = {});
  FALX_RELEASED_OVERLOAD
  void begin_recording(const std::vector<queue>& sources, const property_list& properties = {}) {
    for (const queue& each : sources) begin_recording(each, properties);
  }
  void end_recording();
  void end_recording(const queue& source);
  FALX_RELEASED_OVERLOAD void end_recording(const std::vector<queue>& sources) {
    for (const queue& each : sources) end_recording(each);
  }

  FALX_RELEASED_OVERLOAD node add(const property_list& properties = {}) {
    return add([](handler&) {}, properties);
  }
  FALX_RELEASED_OVERLOAD
  node add(const dynamic_command_group& choices, const property_list& properties = {}) {
    return add_choices(choices, listed_in(properties).get_dependencies(), properties);
  }
  template <class Function, class = std::enable_if_t<std::is_invocable_v<Function&, handler&>>>
  FALX_USES_STD node add(Function function, const property_list& properties = {}) {
    return add_function(sycl::detail::group_function(function),
                        listed_in(properties).get_dependencies(), properties);
  }
  void make_edge(const node& from, const node& to);

  /// Writes Graphviz. After a profiled submission it also shows that run's times and critical path.
  FALX_RELEASED void print_graph(const std::string& path, bool verbose = false) const {
    print(path, verbose);
  }

  FALX_RELEASED std::vector<node> get_nodes() const { return nodes(false); }
  FALX_RELEASED std::vector<node> get_root_nodes() const { return nodes(true); }
  bool empty() const;
  std::size_t get_id() const noexcept;

private:
  /// The property holds a vector, so it is read on the program's side.
  template <class Listed = property::node::depends_on>
  static Listed listed_in(const property_list& properties) {
    return properties.has_property<Listed>() ? properties.get_property<Listed>() : Listed();
  }

  node add_function(sycl::detail::group_function function, sycl::detail::list_view<node> earlier,
                    const property_list& properties);
  node add_choices(const dynamic_command_group& choices, sycl::detail::list_view<node> earlier,
                   const property_list& properties);
  void print(sycl::detail::list_view<char> path, bool verbose) const;
  sycl::detail::owned_list<node> nodes(bool only_roots) const;
};

command_graph(const context&, const device&, const property_list& = {}) -> command_graph<>;
command_graph(const queue&, const property_list& = {}) -> command_graph<>;
command_graph(const device&, const property_list& = {}) -> command_graph<>;

} // namespace sycl::ext::oneapi::experimental

template <sycl::ext::oneapi::experimental::graph_state State>
struct std::hash<sycl::ext::oneapi::experimental::command_graph<State>>
    : sycl::detail::handle_hash<sycl::ext::oneapi::experimental::command_graph<State>> {};
