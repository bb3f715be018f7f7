#include "adapters/opencl/queue.hpp"

#include "adapters/opencl/program.hpp"
#include "adapters/spirv/transfers.hpp"

namespace falx::adapter::opencl {
namespace {

cl_command_queue_properties properties_of(cl_command_queue handle) {
  return ask<cl_command_queue_properties>(clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES);
}

ur_queue_flags_t with_true_profiling(ur_queue_flags_t flags, cl_command_queue handle) {
  return properties_of(handle) & CL_QUEUE_PROFILING_ENABLE
             ? flags | UR_QUEUE_FLAG_PROFILING_ENABLE
             : flags & ~UR_QUEUE_FLAG_PROFILING_ENABLE;
}

owned<cl_event> share(cl_event handle) { return take(to_native(handle), false, clRetainEvent); }

} // namespace

/// The commands of one operation. It holds the queue's lock.
class queue::sequence {
public:
  sequence(queue& owner, const submission& order) : queue_(owner), order_(order) {
    for (auto* const handle : order.waits) {
      auto& earlier = static_cast<event&>(*handle);
      // OpenCL's events do not cross contexts.
      if (earlier.home().native() != owner.home->native())
        earlier.wait();
      else if (earlier.source.get() != &owner)
        waits_.push_back(earlier.id());
    }
    lock_ = std::unique_lock(owner.mutex_);
  }

  /// `enqueue` takes the queue and an ordering.
  template <class Enqueue> void add(Enqueue enqueue) {
    if (queue_.is_out_of_order_ && queue_.newest_) waits_.push_back(queue_.newest_.get());
    cl_event done = nullptr;
    enqueue(queue_.handle_.get(), ordering{static_cast<cl_uint>(waits_.size()),
                                           waits_.empty() ? nullptr : waits_.data(), &done});
    waits_.clear();
    owned<cl_event> previous = std::exchange(queue_.newest_, owned<cl_event>(done));
    if (++count_ == 2) first_ = std::move(previous);
  }

  void add_marker() {
    add([](cl_command_queue on, ordering order) {
      FALX_CL(clEnqueueMarkerWithWaitList, on, order.wait_count, order.waits, order.signal);
    });
  }

  void copy(void* to, const void* from, std::size_t size) {
    add([&](cl_command_queue on, ordering order) {
      queue_.memory_.copy(on, to, from, size, order);
    });
  }

  void fill(void* to, std::span<const std::byte> pattern, std::size_t size) {
    add([&](cl_command_queue on, ordering order) {
      queue_.memory_.fill(on, to, pattern, size, order);
    });
  }

  void upload(void* to, std::span<const std::byte> source) {
    using bytes = std::vector<std::byte>;
    auto kept = std::make_unique<bytes>(source.begin(), source.end());
    copy(to, kept->data(), kept->size());
    const auto discard = [](cl_event, cl_int, void* copied) { delete static_cast<bytes*>(copied); };
    FALX_CL(clSetEventCallback, queue_.newest_.get(), CL_COMPLETE, discard, kept.release());
  }

  /// Flushing lets other queues wait for the commands, and the host poll them.
  ref<adapter::event> submit() {
    FALX_CL(clFlush, queue_.handle_.get());
    if (!order_.wants_event) return {};
    return make<event>(queue_, order_.type, std::move(first_), share(queue_.newest_.get()));
  }

private:
  queue& queue_;
  const submission& order_;
  std::unique_lock<std::mutex> lock_;
  std::vector<cl_event> waits_;
  owned<cl_event> first_;
  std::size_t count_ = 0;
};

queue::queue(context& owner, adapter::device& target_device, ur_queue_flags_t queue_flags,
             owned<cl_command_queue> handle)
    : adapter::queue(owner, target_device, with_true_profiling(queue_flags, handle.get())),
      memory_(owner.memory), handle_(std::move(handle)),
      is_out_of_order_(properties_of(handle_.get()) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {}

ref<adapter::event> queue::launch(const launch_operation& operation, const submission& order) {
  sequence commands(*this, order);
  commands.add([&](cl_command_queue on, ordering command_order) {
    static_cast<kernel*>(operation.code)->enqueue(on, *target, operation, command_order);
  });
  return commands.submit();
}

ref<adapter::event> queue::copy(const copy_operation& operation, const submission& order) {
  sequence commands(*this, order);
  spirv::copy_by_rows(operation, commands);
  return commands.submit();
}

ref<adapter::event> queue::fill(const fill_operation& operation, const submission& order) {
  sequence commands(*this, order);
  spirv::fill_by_rows(operation, block_alignment, commands);
  return commands.submit();
}

ref<adapter::event> queue::mark(const submission& order) {
  sequence commands(*this, order);
  commands.add_marker();
  ref<adapter::event> done = commands.submit();
  const bool needs_clock = done && order.type == UR_COMMAND_TIMESTAMP_RECORDING_EXP && !profiles();
  return needs_clock ? record_time(order) : done;
}

ref<adapter::event> queue::record_time(const submission& order) {
  if (!clock_)
    clock_.reset(FALX_CL_MAKE(clCreateCommandQueue, static_cast<context&>(*home).id(),
                              id_of(*target), CL_QUEUE_PROFILING_ENABLE));
  auto* const reached = newest_.get();
  cl_event stamp = nullptr;
  FALX_CL(clEnqueueMarkerWithWaitList, clock_.get(), 1, &reached, &stamp);
  auto made = make<event>(*this, order.type, nullptr, owned<cl_event>(stamp));
  FALX_CL(clFlush, clock_.get());
  // Later commands start after the stamp.
  FALX_CL(clEnqueueBarrierWithWaitList, handle_.get(), 1, &stamp, nullptr);
  return made;
}

void queue::finish() { FALX_CL(clFinish, handle_.get()); }

bool queue::idle() {
  const std::lock_guard lock(mutex_);
  return !newest_ || ask<cl_int>(clGetEventInfo, newest_.get(),
                                 CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
}

} // namespace falx::adapter::opencl
