#pragma once

#include "adapters/common/executable.hpp"
#include "adapters/cuda_hip/closure_memory.hpp"
#include "adapters/cuda_hip/context.hpp"
#include "adapters/cuda_hip/graph_builder.hpp"

namespace falx::adapter::cuda_hip {

struct stamp_plan;

/// A command buffer as one driver graph.
///
/// In a timed graph the device's timer is stored at the start and after each command, which costs
/// far less than a timed event does. Along a chain the next kernel stores it, if it can, and
/// elsewhere a one-thread kernel. A command starts, by this measure, when the last of its
/// predecessors has ended.
class graph final : public executable {
public:
  /// The device's context must be current.
  graph(context& owner, device& target, const std::deque<command>& commands, bool timed);
  ~graph() override;

  ref<adapter::event> enqueue(adapter::queue& on, const submission& order) override;
  bool update(const command& changed) override;

private:
  struct kernel_node {
    node_handle handle = nullptr;
    /// The driver's graph names the first for good, and its executable the second.
    ref<adapter::kernel> first_code;
    ref<adapter::kernel> code;
    closure_memory closure;
  };

  void add_commands(const std::deque<command>& commands);
  node_handle add_operation(driver::node_list after, const command& source);
  node_handle add_stamp(driver::node_list after, std::size_t slot);
  std::uint64_t* address_of(std::size_t slot) const;
  /// Null unless the kernel is to store the timer.
  std::uint64_t* stamp_of(const command& kernel) const;

  /// Null unless the launch has a large closure.
  const void* store_closure(kernel_node& node, const launch_operation& launch);

  context& context_;
  device& device_;
  /// One for each command, and empty unless that is a kernel.
  std::vector<kernel_node> kernels_;
  graph_builder builder_;
  /// Both are empty unless the graph is timed.
  std::shared_ptr<const stamp_plan> plan_;
  std::optional<scoped_block> stamps_;
  executable_handle executable_ = nullptr;
};

/// The binding defines it. One that returns null gets the shared emulation, and need not define
/// driver.hpp's functions for graphs.
std::unique_ptr<executable> make_graph(context& owner, device& target,
                                       const std::deque<command>& commands, bool timed);

} // namespace falx::adapter::cuda_hip
