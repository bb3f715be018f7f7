// The nodes of a command graph, and the ways to change one after it was added.
#pragma once

#include <sycl/detail/buffer_base.hpp>
#include <sycl/handler.hpp>

namespace falx::runtime {
struct node_body;
struct node_impl;
struct parameter_impl;
} // namespace falx::runtime

namespace sycl::ext::oneapi::experimental {

enum class node_type {
  empty,
  subgraph,
  kernel,
  memcpy,
  memset,
  memfill,
  prefetch,
  memadvise,
  ext_oneapi_barrier,
  host_task,
  native_command,
  async_malloc,
  async_free
};

class FALX_API node : public sycl::detail::handle<node, ::falx::runtime::node_impl> {
public:
  using handle::handle;
  node() = delete;

  node_type get_type() const;
  FALX_RELEASED std::vector<node> get_predecessors() const { return predecessors(); }
  FALX_RELEASED std::vector<node> get_successors() const { return successors(); }
  static node get_node_from_event(const event& recorded);

  template <int Dimensions> void update_range(range<Dimensions> items) {
    resize(Dimensions, items, nullptr);
  }
  template <int Dimensions> void update_nd_range(nd_range<Dimensions> items) {
    const sycl::detail::triple local = items.get_local_range();
    resize(Dimensions, items.get_global_range(), &local);
  }

private:
  sycl::detail::owned_list<node> predecessors() const;
  sycl::detail::owned_list<node> successors() const;
  void resize(int dimensions, const sycl::detail::triple& global,
              const sycl::detail::triple* local);
};

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

class FALX_API parameter_base : public handle<parameter_base, ::falx::runtime::parameter_impl> {
protected:
  // These take an `argument`.
  explicit parameter_base(sized_struct initial);
  void assign(sized_struct value);
};

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

/// A kernel argument that can change after its node was added.
template <class T> class dynamic_parameter : public sycl::detail::parameter_base {
public:
  explicit dynamic_parameter(const T& initial)
      : parameter_base(sycl::detail::sized(sycl::detail::argument(initial))) {}
  dynamic_parameter(const command_graph<>&, const T& initial) : dynamic_parameter(initial) {}

  void update(const T& value) { assign(sycl::detail::sized(sycl::detail::argument(value))); }
};

/// Command groups of which a node runs one, chosen after it was added.
class FALX_API dynamic_command_group
    : public sycl::detail::handle<dynamic_command_group, ::falx::runtime::node_body> {
public:
  FALX_RELEASED_OVERLOAD
  dynamic_command_group(const command_graph<>& graph,
                        const std::vector<std::function<void(handler&)>>& functions)
      : dynamic_command_group(sycl::detail::from_impl, graph, functions.size()) {
    for (const auto& function : functions) add(graph, sycl::detail::group_function(function));
  }

  std::size_t get_active_index() const;
  void set_active_index(std::size_t index);

private:
  dynamic_command_group(sycl::detail::from_impl_t, const command_graph<>& graph, std::size_t count);
  void add(const command_graph<>& graph, sycl::detail::group_function function);
};

namespace property::node {

class FALX_HOLDS_STD depends_on
    : public sycl::detail::property_base<sycl::detail::property_key::node_depends_on> {
public:
  template <class... Nodes,
            class = std::enable_if_t<(std::is_same_v<Nodes, experimental::node> && ...)>>
  depends_on(const Nodes&... nodes) : nodes_{nodes...} {}

  const std::vector<experimental::node>& get_dependencies() const { return nodes_; }

private:
  std::vector<experimental::node> nodes_;
};

struct depends_on_all_leaves
    : sycl::detail::property_base<sycl::detail::property_key::node_depends_on_all_leaves> {};

} // namespace property::node
} // namespace sycl::ext::oneapi::experimental

template <>
struct std::hash<sycl::ext::oneapi::experimental::node>
    : sycl::detail::handle_hash<sycl::ext::oneapi::experimental::node> {};
template <>
struct std::hash<sycl::ext::oneapi::experimental::dynamic_command_group>
    : sycl::detail::handle_hash<sycl::ext::oneapi::experimental::dynamic_command_group> {};
template <class T>
struct std::hash<sycl::ext::oneapi::experimental::dynamic_parameter<T>>
    : sycl::detail::handle_hash<sycl::detail::parameter_base> {};
