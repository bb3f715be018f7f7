#pragma once

#include "adapters/cuda_hip/closure_memory.hpp"
#include "adapters/cuda_hip/event.hpp"
#include "adapters/cuda_hip/stream_set.hpp"

#include <functional>
#include <map>

namespace falx::adapter::cuda_hip {

class context;

class queue final : public adapter::queue {
public:
  queue(context& owner, device& target_device, ur_queue_flags_t queue_flags);
  queue(context& owner, device& target_device, ur_queue_flags_t queue_flags, stream_handle adopted,
        bool owned);

  ref<adapter::event> launch(const launch_operation&, const submission&) override;
  ref<adapter::event> copy(const copy_operation&, const submission&) override;
  ref<adapter::event> fill(const fill_operation&, const submission&) override;
  ref<adapter::event> mark(const submission&) override;
  ref<adapter::event> hint(const hint_operation&, const submission&) override;
  ref<adapter::event> run_native(ur_exp_enqueue_native_command_function_t enqueue, void* data,
                                 const submission&) override;
  /// Calls `work` with the stream that `order` gives it.
  ref<adapter::event> run(const submission& order, const std::function<void(stream_handle)>& work);
  void finish() override;
  bool idle() override;
  ur_native_handle_t native() override;
  /// Appends a marker behind each stream's unfinished work. False if there is none.
  bool mark_ends(std::vector<marker>& ends);

private:
  /// Once the streams have been found idle.
  void deliver_downloads(std::uint64_t staged);
  stream_place choose_place(const submission& order);
  /// Calls `work` with a stream, between the waits and the markers that `order` asks for.
  template <class Work> event_points enqueue(const submission& order, Work work);
  template <class Work> ref<adapter::event> submit(const submission& order, Work work);
  void copy_on(stream_handle stream, const copy_operation& box);

  device& device_;
  stream_set streams_;
  std::map<stream_handle, closure_memory> closures_;
  /// Others know the stream, and may wait for it without telling this queue.
  std::atomic<bool> exposed_;
};

} // namespace falx::adapter::cuda_hip
