#pragma once

#include "runtime/graph/command_buffer.hpp"

namespace falx::runtime {

/// The times of one submission of a graph, node by node.
class graph_timing final : public timing {
public:
  struct segment_run {
    ref<timing> times;
    /// Null for a step that stands alone.
    ref<command_map> map;
  };

  graph_timing(context_impl& context, device_impl& device, ref<layout> graph)
      : timing(&context, &device), shape(std::move(graph)) {}

  std::uint64_t started() const override;
  std::uint64_t ended() const override;
  /// Only once the submission has finished. Intervals respect every edge.
  ur_falx_interval_t interval_of(step_index which) const override;

  const ref<layout> shape;
  /// The submitter fills these in.
  std::vector<segment_run> runs;
  fence end;

private:
  const std::vector<ur_falx_interval_t>& intervals() const;

  mutable std::once_flag read_;
  mutable std::vector<ur_falx_interval_t> intervals_;
};

} // namespace falx::runtime
