// The binding's graphs.
#include "adapters/cuda/library.hpp"
#include "adapters/cuda/parameters.hpp"
#include "adapters/cuda_hip/graph.hpp"

std::unique_ptr<falx::adapter::executable>
falx::adapter::cuda_hip::make_graph(context& owner, device& target,
                                    const std::deque<command>& commands, bool timed) {
  return std::make_unique<graph>(owner, target, commands, timed);
}

namespace falx::adapter::cuda_hip::driver {

using namespace cuda;

namespace {

kernel_node as_node(const kernel_launch& call) {
  const abi::launch_block& shape = *call.shape;
  return {.function = call.function,
          .grid = {shape.grid[0], shape.grid[1], shape.grid[2]},
          .block = {shape.local_size[0], shape.local_size[1], shape.local_size[2]},
          .shared_bytes = shape.local_bytes,
          .arguments = call.arguments};
}

} // namespace

graph_handle create_graph() {
  graph_handle graph = nullptr;
  cuGraphCreate(&graph, 0);
  return graph;
}

void destroy(graph_handle graph) noexcept { cuGraphDestroy.attempt(graph); }

node_handle add_node(graph_handle graph, node_list after) {
  return add_with(cuGraphAddEmptyNode, graph, after);
}

node_handle add_node(graph_handle graph, node_list after, const kernel_launch& call) {
  const kernel_node parameters = as_node(call);
  return add_with(cuGraphAddKernelNode_v2, graph, after, &parameters);
}

node_handle add_node(graph_handle graph, node_list after, const copy_operation& box) {
  box_copy parameters = as_box(box);
  // A node may not call managed memory unified if any device lacks concurrent access to it.
  for (box_copy::side* side : {&parameters.from, &parameters.to})
    if (locate(side->address).kind == memory_kind::managed)
      side->memory_type = CU_MEMORYTYPE_DEVICE;
  return add_with(cuGraphAddMemcpyNode, graph, after, &parameters, current_context());
}

node_handle add_node(graph_handle graph, node_list after, const element_fill& rows) {
  const fill_node parameters{
      rows.to,    rows.height > 1 ? rows.pitch : rows.count * rows.element_bytes,
      rows.value, rows.element_bytes,
      rows.count, rows.height};
  return add_with(cuGraphAddMemsetNode, graph, after, &parameters, current_context());
}

void add_dependent_edge(graph_handle graph, node_handle from, node_handle to) {
  const edge_data edge{.from_port = programmatic_port,
                       .type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC};
  cuGraphAddDependencies_v2(graph, &from, &to, &edge, 1);
}

executable_handle instantiate(graph_handle graph) {
  executable_handle executable = nullptr;
  cuGraphInstantiateWithFlags(&executable, graph, 0);
  return executable;
}

void destroy(executable_handle executable) noexcept { cuGraphExecDestroy.attempt(executable); }

bool update(executable_handle executable, node_handle node, const kernel_launch& call) noexcept {
  const kernel_node parameters = as_node(call);
  return cuGraphExecKernelNodeSetParams_v2.attempt(executable, node, &parameters) == CUDA_SUCCESS;
}

void launch(stream_handle stream, executable_handle executable) {
  cuGraphLaunch(executable, stream);
}

// It lets the next kernel start before it waits itself: that kernel waits for this one's end.
std::string stamp_assembly(bool dependent) {
  return concat(".version 7.8\n.target ", dependent ? "sm_90" : "sm_50", R"(
.address_size 64
.visible .entry falx_stamp(.param .u64 slot) {
  .reg .u64 %address, %time;
  ld.param.u64 %address, [slot];
)",
                dependent ? "  griddepcontrol.launch_dependents;\n  griddepcontrol.wait;" : "", R"(
  mov.u64 %time, %globaltimer;
  st.global.u64 [%address], %time;
  ret;
}
)");
}

} // namespace falx::adapter::cuda_hip::driver
