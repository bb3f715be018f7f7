#pragma once

#include "runtime/commands/timing.hpp"
#include "runtime/scheduler/task.hpp"

#include <sycl/event.hpp>

namespace falx::runtime {

/// Only the program and wait lists hold one, so its life shows whether anyone may wait for just
/// this command.
class event_impl : public shared_object {
public:
  /// Complete from the start.
  event_impl() = default;
  /// `home` is the stream of the command's queue that it runs on, or beside.
  event_impl(stream& home, fence end, ref<timing> times, std::span<const sycl::event> earlier);
  /// For a command that was recorded to a graph, as `node`.
  event_impl(stream& home, shared_object& node) : home_(&home), node_(&node) {}
  ~event_impl() override;

  stream* home() const { return home_.get(); }
  /// Null unless the command was recorded.
  shared_object* recorded_node() const { return node_.get(); }
  /// Throws errc::invalid for a recorded command.
  const fence& end() const {
    if (node_)
      fail(errc::invalid, "the event stands for a node that was recorded, not run; use the event "
                          "of the graph's submission");
    return end_;
  }
  const timing* times_if_any() const { return times_.get(); }
  /// Throws errc::invalid if the command was not timed.
  const timing& times() const;
  const std::vector<sycl::event>& wait_list() const { return wait_list_; }
  /// An event that ends no sooner than the command and lasts as long as this. It waits until the
  /// command is no longer held back.
  ur_event_handle_t device_event();

  /// The back end's events that it was made from, if they are not on a stream.
  std::vector<ref<shared_object>> origins;

private:
  ref<stream> home_;
  ref<shared_object> node_;
  fence end_;
  ref<timing> times_;
  std::vector<sycl::event> wait_list_;
  unsigned depth_ = 0;
  std::once_flag device_event_made_;
  ur::event device_event_;
};

} // namespace falx::runtime
