#pragma once

#include "runtime/graph/graph_timing.hpp"
#include "runtime/queues/queue_impl.hpp"

#include <unordered_map>

namespace falx::runtime {

/// What a modifiable graph and its executables share. Submissions use it, so it has its own lock.
struct graph_family : shared_object {
  std::atomic<std::size_t> executables{0};
  /// When the last executable stops using the graph's allocations. Only used while there is none.
  fence owned_memory_free;
  std::mutex mutex;
  ref<graph_timing> last_timed_run;
};

/// A modifiable graph. Callers hold graph_mutex().
class graph_impl : public shared_object {
public:
  graph_impl(ref<context_impl> in, ref<device_impl> on, sycl::property_list options);
  /// Ends the recording.
  ~graph_impl() override;

  const std::vector<node_impl*>& nodes() const { return nodes_; }
  std::vector<node_impl*> leaves() const;

  /// Throws errc::invalid if the graph may not use the command's buffers.
  void check_buffers(const recipe& command) const;
  /// The nodes that the command must follow because of `events` and of its buffers.
  std::vector<node_impl*> dependencies_of(const recipe& command,
                                          std::span<const sycl::event> events);
  node_impl& add(ref<node_body> body, std::vector<node_impl*> predecessors);
  void make_edge(node_impl& from, node_impl& to);
  /// Throws errc::invalid for a node of another graph.
  node_impl& own(node_impl& node) const;

  void begin_recording(queue_impl& queue);
  void end_recording(queue_impl& queue);
  void end_recording();
  bool is_recording() const { return recording_queues_ != 0; }
  /// Throws errc::invalid while a queue records.
  void check_not_recording() const;
  node_impl& record(queue_impl& queue, const command_group& group);

  /// `queue` is null unless it is recording.
  void* allocate(std::size_t bytes, const queue_impl* queue);
  void free(void* pointer, const queue_impl* queue);
  std::vector<ref<shared_object>> allocations() const;
  std::size_t allocated_bytes() const;

  const ref<context_impl> context;
  const ref<device_impl> device;
  const sycl::property_list properties;
  const std::uint64_t id;
  const ref<graph_family> family = make_ref<graph_family>();

private:
  /// It outlasts a recording, so that the next one of an in-order queue carries the chain on.
  struct queue_record {
    ref<queue_impl> queue;
    queue_order<node_impl*> order;
  };

  struct owned_memory {
    ref<device_memory> memory;
    std::size_t bytes;
    /// The in-order queue that has freed it, whose later commands may use it again.
    const queue_impl* freed_on = nullptr;
  };

  bool reaches(node_impl& from, const node_impl& to) const;
  access_order<node_impl*>& order_of(storage& buffer);
  queue_record& record_of(queue_impl& queue);

  /// Each holds a reference.
  std::vector<node_impl*> nodes_;
  /// While every edge leads to a node that was added later, there can be no cycle.
  bool edges_lead_forward_ = true;
  std::unordered_map<storage*, access_order<node_impl*>> buffers_;

  std::vector<queue_record> queues_;
  std::size_t recording_queues_ = 0;
  /// Buffers that refuse host accessors until the recording ends.
  std::vector<ref<storage>> recorded_buffers_;
  std::vector<owned_memory> owned_;
};

} // namespace falx::runtime
