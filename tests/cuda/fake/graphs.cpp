// Graphs. Of the nodes that are ready, the newest runs first.
#include "cuda/fake/state.hpp"

#include <queue>
#include <span>

struct falx::adapter::cuda_hip::opaque_node {
  std::size_t index;
  work run;
  bool is_kernel;
  std::size_t predecessors = 0;
  std::vector<std::size_t> successors;
};

struct falx::adapter::cuda_hip::opaque_graph : counted {
  std::deque<opaque_node> nodes;
};

struct falx::adapter::cuda_hip::opaque_executable : opaque_graph {};

namespace {

void link(node_handle from, node_handle to) {
  require(from->successors.empty() || from->successors.back() != to->index);
  from->successors.push_back(to->index);
  ++to->predecessors;
}

node_handle add(graph_handle graph, const node_handle* after, std::size_t count, work run,
                bool is_kernel = false) {
  graph->nodes.push_back({graph->nodes.size(), std::move(run), is_kernel});
  for (node_handle earlier : std::span(after, count)) link(earlier, &graph->nodes.back());
  return &graph->nodes.back();
}

work prepare(const kernel_node& kernel) {
  return prepare_launch(kernel.function, kernel.grid, kernel.block, kernel.shared_bytes,
                        kernel.arguments);
}

} // namespace

int cuGraphCreate(graph_handle* graph, unsigned) {
  return call(__func__, [&] { *graph = new falx::adapter::cuda_hip::opaque_graph; });
}

int cuGraphDestroy(graph_handle graph) {
  return call(__func__, [&] { delete graph; });
}

int cuGraphAddEmptyNode(node_handle* node, graph_handle graph, const node_handle* after,
                        std::size_t count) {
  return call(__func__, [&] { *node = add(graph, after, count, [] {}); });
}

int cuGraphAddKernelNode_v2(node_handle* node, graph_handle graph, const node_handle* after,
                            std::size_t count, const kernel_node* kernel) {
  return call(__func__, [&] { *node = add(graph, after, count, prepare(*kernel), true); });
}

int cuGraphAddMemcpyNode(node_handle* node, graph_handle graph, const node_handle* after,
                         std::size_t count, const box_copy* box, context_handle) {
  return call(__func__, [&] {
    // The rule holds only where a device lacks concurrent access, but costs nothing to keep.
    for (const box_copy::side& side : {box->from, box->to})
      require(side.memory_type != CU_MEMORYTYPE_UNIFIED || !is_managed(side.address));
    *node = add(graph, after, count, prepare_copy(*box));
  });
}

int cuGraphAddMemsetNode(node_handle* node, graph_handle graph, const node_handle* after,
                         std::size_t count, const fill_node* rows, context_handle) {
  return call(__func__, [&] {
    *node = add(graph, after, count,
                prepare_fill(rows->to, rows->pitch, rows->value, rows->element_bytes, rows->count,
                             rows->height));
  });
}

int cuGraphAddDependencies_v2(graph_handle, const node_handle* from, const node_handle* to,
                              const edge_data* edge, std::size_t count) {
  return call(__func__, [&] {
    require(count == 1 && edge->type == CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC);
    require((*from)->is_kernel && (*to)->is_kernel);
    link(*from, *to);
    note("dependent edges");
  });
}

int cuGraphInstantiateWithFlags(executable_handle* executable, graph_handle graph,
                                unsigned long long) {
  return call(__func__, [&] {
    *executable = new falx::adapter::cuda_hip::opaque_executable;
    (*executable)->nodes = graph->nodes;
  });
}

int cuGraphExecDestroy(executable_handle executable) {
  return call(__func__, [&] { delete executable; });
}

int cuGraphExecKernelNodeSetParams_v2(executable_handle executable, node_handle node,
                                      const kernel_node* kernel) {
  return call(__func__, [&] {
    require(node->is_kernel);
    executable->nodes.at(node->index).run = prepare(*kernel);
  });
}

int cuGraphLaunch(executable_handle executable, stream_handle stream) {
  return call(__func__, [&] {
    enqueue(stream, [nodes = executable->nodes]() mutable {
      std::priority_queue<std::size_t> ready;
      for (const auto& node : nodes)
        if (node.predecessors == 0) ready.push(node.index);
      while (!ready.empty()) {
        const auto& node = nodes[ready.top()];
        ready.pop();
        node.run();
        for (const std::size_t next : node.successors)
          if (--nodes[next].predecessors == 0) ready.push(next);
      }
    });
  });
}
