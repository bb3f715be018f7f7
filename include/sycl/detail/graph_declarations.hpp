// What queue and handler need to know of sycl_ext_oneapi_graph.
#pragma once

namespace sycl::ext::oneapi::experimental {

enum class graph_state { modifiable, executable };
enum class queue_state { executing, recording };

template <graph_state State = graph_state::modifiable> class command_graph;
template <class T> class dynamic_parameter;
class node;

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {
using executable_graph =
    ext::oneapi::experimental::command_graph<ext::oneapi::experimental::graph_state::executable>;
} // namespace sycl::detail
