#pragma once

#include "runtime/queues/command_group.hpp"
#include "support/stream_choice.hpp"

namespace falx::runtime {

/// Any thread may call any method. Locks are taken in this order: buffers, queue, stream.
class queue_impl : public shared_object {
public:
  /// Throws errc::invalid unless the device belongs to the context. With a `native` queue, all
  /// commands go there.
  queue_impl(ref<context_impl> context, ref<device_impl> device, const ref<error_sink>& on_error,
             sycl::property_list properties, ur::queue native = {});

  context_impl& context() const { return *context_; }
  device_impl& device() const { return *device_; }
  const sycl::property_list& properties() const { return properties_; }
  bool in_order() const { return in_order_; }
  async_errors& errors() const { return *errors_; }
  /// The stream that the program gets as the queue's native object.
  stream& first_stream() const { return *streams_.front(); }

  sycl::event submit(sycl::detail::group_function function);
  void wait();
  /// Sends the launches that its streams hold back.
  void flush();
  bool idle();
  /// Whether any has ever been submitted or recorded.
  bool has_commands() const { return has_commands_.load(std::memory_order_relaxed); }

  /// It changes only under graph_mutex().
  std::atomic<graph_impl*> recording_to{nullptr};
  /// Set once any queue records. It makes the group a node if the queue is recording, or starts to
  /// because the group depends on a recorded event. It gives nothing if the group is to run.
  static inline std::atomic<std::optional<sycl::event> (*)(queue_impl&, const command_group&)>
      try_to_record;

private:
  ref<stream> make_stream(ur::queue native) const;
  stream& choose_stream(std::span<const fence> earlier);
  sycl::event submit(command_group& group);
  /// Locks the queue, picks a stream and has `launch` schedule the command there.
  template <class Launch>
  sycl::event order(command_group& group, fence_list& earlier, const Launch& launch);
  /// Appends the ends of all that was submitted.
  void add_everything(fence_list& earlier) const;

  const ref<context_impl> context_;
  const ref<device_impl> device_;
  const sycl::property_list properties_;
  const bool in_order_;
  const bool profiles_;
  const ref<async_errors> errors_;
  const bool spreads_;

  std::atomic<bool> has_commands_ = false;
  std::mutex mutex_;
  std::array<ref<stream>, streams_per_queue> streams_;
  std::array<std::uint64_t, streams_per_queue> last_uses_{};
  std::uint64_t uses_ = 0;
  /// It leaves out what the streams' own order implies.
  queue_order<fence> order_{in_order_};
};

} // namespace falx::runtime
