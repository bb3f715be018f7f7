#pragma once

#include "runtime/graph/graph_impl.hpp"

#include <sycl/ext/oneapi/experimental/graph.hpp>

namespace falx::runtime {

/// A finalized graph. Its lock comes after graph_mutex().
class executable final : public command_batch {
public:
  /// The caller holds graph_mutex(), as for the updates.
  executable(const graph_impl& source, const sycl::property_list& properties);
  /// What submissions still use is freed when they have finished.
  ~executable() override;

  void update(std::span<node_impl* const> nodes);
  void update(const graph_impl& source);

  context_impl& context() const { return *context_; }
  device_impl& device() const { return *device_; }
  const layout& shape() const { return *layout_; }
  std::size_t owned_bytes() const { return owned_bytes_; }

  fence launch(stream& on, fence_list& earlier, bool queue_profiles, ref<timing>& times) override;

private:
  enum form : std::size_t { plain, profiled, joined };

  struct segment_state {
    std::vector<requirement> requirements;
    /// One of each form, made when it is first needed.
    std::array<ref<command_buffer>, 3> buffers;
    /// Null if no kernels are to be joined.
    std::unique_ptr<joined_segment> chains;
  };

  void check_updatable() const;
  void replace(std::vector<std::pair<step_index, recipe>> changes);
  void take_best_code();
  void gather_requirements();
  command_buffer& buffer_for(std::size_t segment, form wanted);
  /// For a replay whose nodes are not timed.
  ref<replayable> fastest_replay(std::size_t segment);
  fence launch_segment(std::size_t index, stream& on, fence_list& earlier, graph_timing* times,
                       bool watched);
  void launch_segments(stream& on, const fence_list& earlier, graph_timing* times);
  void free_when_idle(ref<shared_object> object);

  const ref<context_impl> context_;
  const ref<device_impl> device_;
  const bool updatable_;
  const bool profiles_;
  const eagerness eagerness_;
  const ref<graph_family> family_;
  const ref<layout> layout_;
  const std::size_t owned_bytes_;
  std::vector<ref<shared_object>> owned_;

  /// One for each step.
  std::vector<recipe> commands_;
  std::vector<segment_state> segments_;
  fence last_end_;
  ref<stream> last_stream_;
  std::uint64_t submissions_ = 0;
  /// How many there had been when the kernels last looked for better code.
  std::uint64_t last_look_ = 0;
};

} // namespace falx::runtime
