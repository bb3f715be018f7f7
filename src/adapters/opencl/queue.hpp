#pragma once

#include "adapters/common/queue.hpp"
#include "adapters/opencl/context.hpp"

namespace falx::adapter::opencl {

class queue final : public adapter::queue {
public:
  queue(context& owner, adapter::device& target_device, ur_queue_flags_t queue_flags,
        owned<cl_command_queue> handle);

  ur_native_handle_t native() override { return to_native(handle_.get()); }
  ref<adapter::event> launch(const launch_operation&, const submission&) override;
  ref<adapter::event> copy(const copy_operation&, const submission&) override;
  ref<adapter::event> fill(const fill_operation&, const submission&) override;
  ref<adapter::event> mark(const submission&) override;
  void finish() override;
  bool idle() override;

private:
  class sequence;

  ref<adapter::event> record_time(const submission& order);

  const memory_model& memory_;
  const owned<cl_command_queue> handle_;
  /// Only a queue that was adopted can be out of order.
  const bool is_out_of_order_;
  std::mutex mutex_;
  owned<cl_event> newest_;
  /// Takes timestamps for a queue that does not profile.
  owned<cl_command_queue> clock_;
};

/// Spans the OpenCL commands of one operation.
class event final : public adapter::event {
public:
  event(queue& source_queue, ur_command_t command, owned<cl_event> first, owned<cl_event> last)
      : adapter::event(source_queue, command), first_(std::move(first)), last_(std::move(last)) {}
  event(context& owner, owned<cl_event> handle) : adapter::event(owner), last_(std::move(handle)) {}

  ur_native_handle_t native() override { return to_native(id()); }
  ur_event_status_t status() override;
  void wait() override;
  std::uint64_t time(ur_profiling_info_t moment) override;

  cl_event id() const { return last_.get(); }

private:
  const owned<cl_event> first_; ///< Null if there is one command.
  const owned<cl_event> last_;
};

} // namespace falx::adapter::opencl
