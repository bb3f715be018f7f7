// The binding's graphs. The shared emulation runs those that are timed, or that move rectangles.
#include "adapters/cuda_hip/graph.hpp"
#include "adapters/hip/library.hpp"

#include <algorithm>

std::unique_ptr<falx::adapter::executable>
falx::adapter::cuda_hip::make_graph(context& owner, device& target,
                                    const std::deque<command>& commands, bool timed) {
  const auto has_rows = [](const command& each) {
    const auto* box = std::get_if<copy_operation>(&each.operation());
    const auto* area = std::get_if<fill_operation>(&each.operation());
    return (box && !box->linear()) || (area && area->height > 1);
  };
  if (timed || std::ranges::any_of(commands, has_rows)) return nullptr;
  return std::make_unique<graph>(owner, target, commands, false);
}

namespace falx::adapter::cuda_hip::driver {

using namespace hip;

namespace {

kernel_parameters parameters_of(const kernel_launch& call) {
  const abi::launch_block& shape = *call.shape;
  return {.block = {shape.local_size[0], shape.local_size[1], shape.local_size[2]},
          .function = call.function,
          .grid = {shape.grid[0], shape.grid[1], shape.grid[2]},
          .arguments = call.arguments,
          .shared_bytes = shape.local_bytes};
}

} // namespace

graph_handle create_graph() {
  graph_handle made = nullptr;
  hipGraphCreate(&made, 0);
  return made;
}

void destroy(graph_handle graph) noexcept { hipGraphDestroy.attempt(graph); }

node_handle add_node(graph_handle graph, node_list after) {
  return add_with(hipGraphAddEmptyNode, graph, after);
}

node_handle add_node(graph_handle graph, node_list after, const kernel_launch& call) {
  const kernel_parameters parameters = parameters_of(call);
  return add_with(hipGraphAddKernelNode, graph, after, &parameters);
}

node_handle add_node(graph_handle graph, node_list after, const copy_operation& line) {
  return add_with(hipGraphAddMemcpyNode1D, graph, after, line.to, line.from, line.width,
                  hipMemcpyDefault);
}

node_handle add_node(graph_handle graph, node_list after, const element_fill& row) {
  const fill_parameters parameters{row.to,    row.element_bytes, 1, row.count * row.element_bytes,
                                   row.value, row.count};
  return add_with(hipGraphAddMemsetNode, graph, after, &parameters);
}

void add_dependent_edge(graph_handle, node_handle, node_handle) {
  unsupported("kernels that start early");
}

executable_handle instantiate(graph_handle graph) {
  executable_handle made = nullptr;
  hipGraphInstantiateWithFlags(&made, graph, 0);
  return made;
}

void destroy(executable_handle executable) noexcept { hipGraphExecDestroy.attempt(executable); }

bool update(executable_handle executable, node_handle node, const kernel_launch& call) noexcept {
  const kernel_parameters parameters = parameters_of(call);
  return hipGraphExecKernelNodeSetParams.attempt(executable, node, &parameters) == hipSuccess;
}

void launch(stream_handle stream, executable_handle executable) {
  hipGraphLaunch(executable, stream);
}

std::string stamp_assembly(bool) { unsupported("timing a graph from within"); }

} // namespace falx::adapter::cuda_hip::driver
