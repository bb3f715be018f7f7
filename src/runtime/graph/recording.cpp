// Queues whose submissions become nodes.
#include "runtime/graph/graph_impl.hpp"
#include "runtime/queues/event_impl.hpp"

#include <sycl/ext/oneapi/experimental/graph.hpp>

#include <algorithm>

namespace falx::runtime {
namespace {

std::optional<sycl::event> record_if_asked(queue_impl& queue, const command_group& group) {
  const std::lock_guard lock(graph_mutex());
  graph_impl* graph = queue.recording_to;
  for (const sycl::event& each : group.earlier) {
    const auto* node = static_cast<const node_impl*>(impl_of(each)->recorded_node());
    if (graph || !node) continue;
    graph = node->graph;
    if (!graph || !graph->is_recording())
      fail(errc::invalid, "a recorded event cannot be used after its graph's recording has ended");
  }
  if (!graph) return std::nullopt;
  return sycl::event(from_impl,
                     make_ref<event_impl>(queue.first_stream(), graph->record(queue, group)));
}

} // namespace

graph_impl::queue_record& graph_impl::record_of(queue_impl& queue) {
  const auto found =
      std::ranges::find(queues_, &queue, [](const queue_record& each) { return each.queue.get(); });
  return found != queues_.end()
             ? *found
             : queues_.emplace_back(&queue, queue_order<node_impl*>(queue.in_order()));
}

void graph_impl::begin_recording(queue_impl& queue) {
  if (queue.recording_to) fail(errc::invalid, "the queue is recording already");
  if (&queue.context() != context.get() || &queue.device() != device.get())
    fail(errc::invalid, "a queue can record only to a graph of its own context and device");
  record_of(queue);
  queue_impl::try_to_record = record_if_asked;
  queue.recording_to = this;
  ++recording_queues_;
}

void graph_impl::end_recording(queue_impl& queue) {
  if (!queue.recording_to) return;
  if (queue.recording_to != this) fail(errc::invalid, "the queue is recording to another graph");
  queue.recording_to = nullptr;
  if (--recording_queues_ != 0) return;
  for (const ref<storage>& each : recorded_buffers_) --each->recordings;
  recorded_buffers_.clear();
}

void graph_impl::end_recording() {
  for (const queue_record& each : queues_)
    if (each.queue->recording_to == this) end_recording(*each.queue);
}

void graph_impl::check_not_recording() const {
  if (recording_queues_ != 0)
    fail(errc::invalid, "a graph cannot be changed directly while a queue is recording to it");
}

node_impl& graph_impl::record(queue_impl& queue, const command_group& group) {
  const auto body = make_ref<node_body>();
  const recipe& command = body->choices.emplace_back(group);
  check_buffers(command);
  std::vector<node_impl*> predecessors = dependencies_of(command, group.earlier);
  if (queue.recording_to != this) begin_recording(queue);

  queue_order<node_impl*>& order = record_of(queue).order;
  order.add_predecessors(group.barrier, predecessors);
  node_impl& node = add(body, std::move(predecessors));
  order.record(group.barrier, &node);
  for (const requirement& each : command.requirements)
    ++recorded_buffers_.emplace_back(&each.memory())->recordings;
  return node;
}

} // namespace falx::runtime

namespace sycl {

using namespace ::falx::runtime;
using ext::oneapi::experimental::command_graph;
using ext::oneapi::experimental::queue_state;

queue_state queue::ext_oneapi_get_state() const {
  return impl_->recording_to ? queue_state::recording : queue_state::executing;
}

command_graph<> queue::ext_oneapi_get_graph() const {
  const std::lock_guard lock(graph_mutex());
  graph_impl* const graph = impl_->recording_to;
  if (!graph || !graph->try_retain()) fail(errc::invalid, "the queue is not recording");
  command_graph<> found(from_impl, graph);
  graph->release();
  return found;
}

} // namespace sycl
