// sycl_ext_oneapi_graph: commands that are defined once and submitted many times.
#pragma once

#include <sycl/ext/oneapi/experimental/graph_node.hpp>
#include <sycl/queue.hpp>

#define SYCL_EXT_ONEAPI_GRAPH 1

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
  void update(const std::vector<node>& changed);
  void update(const command_graph<graph_state::modifiable>& source);

  std::size_t get_required_mem_size() const noexcept;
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
  void begin_recording(const std::vector<queue>& sources, const property_list& properties = {});
  void end_recording();
  void end_recording(const queue& source);
  void end_recording(const std::vector<queue>& sources);

  node add(const property_list& properties = {});
  node add(const dynamic_command_group& choices, const property_list& properties = {});
  template <class Function, class = std::enable_if_t<std::is_invocable_v<Function&, handler&>>>
  node add(Function function, const property_list& properties = {}) {
    return add_group(sycl::detail::group_function(function), properties);
  }
  void make_edge(const node& from, const node& to);

  /// Writes Graphviz. After a profiled submission it also shows that run's times and critical path.
  void print_graph(const std::string& path, bool verbose = false) const;

  std::vector<node> get_nodes() const;
  std::vector<node> get_root_nodes() const;
  bool empty() const;
  std::size_t get_id() const noexcept;

private:
  node add_group(sycl::detail::group_function function, const property_list& properties);
};

command_graph(const context&, const device&, const property_list& = {}) -> command_graph<>;
command_graph(const queue&, const property_list& = {}) -> command_graph<>;
command_graph(const device&, const property_list& = {}) -> command_graph<>;

} // namespace sycl::ext::oneapi::experimental

template <sycl::ext::oneapi::experimental::graph_state State>
struct std::hash<sycl::ext::oneapi::experimental::command_graph<State>>
    : sycl::detail::handle_hash<sycl::ext::oneapi::experimental::command_graph<State>> {};
