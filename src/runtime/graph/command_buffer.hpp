#pragma once

#include "runtime/graph/joined_segment.hpp"

namespace falx::runtime {

using sync_point = ur_exp_command_buffer_sync_point_t;

/// Where a segment's steps lie in its command buffer. Step `n` of the segment has the commands from
/// `starts[n]` up to `starts[n + 1]`, which run one after the other.
struct command_map : shared_object {
  std::vector<sync_point> starts;
};

/// A segment as the adapter replays it. It must be kept until its submissions have finished.
class command_buffer final : public replayable {
public:
  struct options {
    bool updatable;
    bool profiles;
    /// Every second kernel runs backwards, if it can.
    bool alternates;
    /// Null unless its chains are to be joined. Then it is neither updatable nor profiled.
    const joined_segment* chains = nullptr;
  };

  /// `commands` has an entry for each step of `shape`.
  command_buffer(context_impl& context, device_impl& device, const layout& shape,
                 const segment& part, const std::vector<recipe>& commands, options wanted);

  ur_exp_command_buffer_handle_t prepare(stream::turn& turn) override;
  /// Replaces the kernel that is the segment's step `member`, unless it needs more scratch memory
  /// than it has. It may wait for the submissions so far.
  bool try_update(std::size_t member, const action& kernel);

  const ref<command_map> map = make_ref<command_map>();

private:
  void allocate_scratch(const segment& part, const std::vector<recipe>& commands);
  /// `flags` are added to a kernel's.
  void append(std::size_t member, const action& what, std::vector<sync_point> earlier,
              std::uint32_t flags = 0);
  void append_link(std::size_t member, const action& what, std::vector<sync_point> earlier,
                   joined_segment::link place);
  /// Calls `take` for each of the step's operations, of which there is at least one.
  template <class Take> void describe(std::size_t member, const action& what, const Take& take);

  const ref<context_impl> context_;
  const ref<device_impl> device_;
  const bool alternates_;
  /// Nodes may run side by side, so each has its own part, laid out as `starts` is.
  std::vector<std::size_t> scratch_offsets_;
  /// For each overlapped chain, what it follows and what it has so far.
  struct fork {
    std::vector<sync_point> earlier;
    std::vector<sync_point> branches;
  };
  std::unordered_map<const chain*, fork> forks_;
  ref<device_memory> scratch_;
  bool scratch_zeroed_ = false;
  bool reports_ = false;
  std::vector<ref<shared_object>> kept_;
  ur::owned<ur_exp_command_buffer_handle_t, urCommandBufferReleaseExp> handle_;
};

} // namespace falx::runtime
