#include "adapters/cuda_hip/graph.hpp"

#include "adapters/cuda_hip/graph_times.hpp"
#include "adapters/cuda_hip/kernel.hpp"
#include "adapters/cuda_hip/platform.hpp"
#include "adapters/cuda_hip/queue.hpp"

#include <algorithm>

namespace falx::adapter::cuda_hip {

graph::graph(context& owner, device& target, const std::deque<command>& commands, bool timed)
    : context_(owner), device_(target), kernels_(commands.size()), builder_(target) {
  if (timed) {
    plan_ = std::make_shared<const stamp_plan>(commands);
    stamps_.emplace(
        owner.memory(),
        allocation{.size = plan_->bytes(), .type = UR_USM_TYPE_DEVICE, .owner = &target});
  }
  add_commands(commands);
  executable_ = driver::instantiate(builder_.handle);
}

graph::~graph() {
  const auto scope = device_.enter();
  driver::destroy(executable_);
}

void graph::add_commands(const std::deque<command>& commands) {
  node_handle start = plan_ ? add_stamp({}, stamp_plan::first_slot) : nullptr;
  std::vector<node_handle> ends;
  std::vector<node_handle> after;
  for (const command& next : commands) {
    after.clear();
    for (const std::uint32_t earlier : next.after) after.push_back(ends[earlier]);
    if (after.empty() && start) after.push_back(start);
    // A command that does nothing shares its predecessor's node.
    std::ranges::sort(after);
    after.erase(std::unique(after.begin(), after.end()), after.end());

    node_handle end = add_operation(after, next);
    if (plan_ && plan_->needs_stamp_kernel(next.index))
      end = add_stamp({&end, 1}, stamp_plan::slot_of(next.index));
    ends.push_back(end);
  }
}

node_handle graph::add_operation(driver::node_list after, const command& source) {
  const any_operation& operation = source.operation();
  if (const auto* launch = std::get_if<launch_operation>(&operation)) {
    kernel_node& node = kernels_[source.index];
    node.code = node.first_code = ref(launch->code);
    const prepared_launch prepared(device_, *launch, store_closure(node, *launch),
                                   stamp_of(source));
    return node.handle = builder_.add(after, prepared.call);
  }
  if (const auto* box = std::get_if<copy_operation>(&operation)) return builder_.add(after, *box);
  if (const auto* rows = std::get_if<fill_operation>(&operation)) return builder_.add(after, *rows);
  return builder_.add(after); // A driver's graph has no node for a hint.
}

const void* graph::store_closure(kernel_node& node, const launch_operation& launch) {
  if (!has_large_closure(launch)) return nullptr;
  stream_set uploader(device_, 0);
  const void* address =
      node.closure.store(context_.memory(), device_, uploader.ordered().stream, launch.closure);
  uploader.wait();
  return address;
}

std::uint64_t* graph::address_of(std::size_t slot) const {
  return static_cast<std::uint64_t*>(stamps_->address()) + slot;
}

std::uint64_t* graph::stamp_of(const command& kernel) const {
  const auto slot = plan_ ? plan_->slot_written_by(kernel.index) : std::nullopt;
  return slot ? address_of(*slot) : nullptr;
}

node_handle graph::add_stamp(driver::node_list after, std::size_t slot) {
  static constexpr abi::launch_block one_thread{.local_size = {1, 1, 1}, .grid = {1, 1, 1}};
  const bool dependent = device_.facts.dependent_graph_edges;
  const std::uint64_t* const address = address_of(slot);
  const void* const arguments[] = {static_cast<const void*>(&address)};
  return builder_.add(after, driver::kernel_launch{device_.primary()->stamper.function(dependent),
                                                   &one_thread, arguments,
                                                   dependent ? driver::launch_mode::dependent
                                                             : driver::launch_mode::plain});
}

ref<adapter::event> graph::enqueue(adapter::queue& on, const submission& order) {
  auto times = plan_ ? std::make_unique<graph_times>(context_.memory(), device_, plan_) : nullptr;
  ref<adapter::event> done = static_cast<queue&>(on).run(order, [&](stream_handle stream) {
    if (builder_.copies_pageable_memory()) device_.family().pageable_copies.settle_all();
    driver::launch(stream, executable_);
    if (times) times->collect(stream, stamps_->address());
  });
  done->replay = std::move(times);
  return done;
}

bool graph::update(const command& changed) {
  const auto* launch = std::get_if<launch_operation>(&changed.operation());
  kernel_node& node = kernels_[changed.index];
  if (!launch || !node.handle || (stamp_of(changed) && !can_stamp(changed))) return false;
  const auto scope = device_.enter();
  const prepared_launch prepared(device_, *launch, store_closure(node, *launch), stamp_of(changed));
  if (builder_.starts_early(node.handle) && prepared.call.mode != driver::launch_mode::dependent)
    return false;
  if (!driver::update(executable_, node.handle, prepared.call)) return false;
  node.code = ref(launch->code);
  return true;
}

} // namespace falx::adapter::cuda_hip
