// Launches as one command buffer, which can be given other arguments between its runs.
#pragma once

#include "runtime/window/chains.hpp"

namespace falx::runtime {

/// All that the adapter is told of a launch.
struct launch_record {
  /// Its storage is reused.
  void assign(const kernel_action& launch, stream::turn& turn);
  bool operator==(const launch_record& other) const;

  ur_kernel_handle_t code = nullptr;
  abi::launch_block block{};
  std::vector<std::byte> closure;
};

/// It must be kept until its runs have finished.
class replay : public shared_object {
public:
  /// `way` is not `fused`.
  replay(context_impl& context, device_impl& device, std::span<const launch_record> launches,
         joining way);

  /// How many of the launches are not its own.
  std::size_t differences(std::span<const launch_record> launches) const;
  bool is_idle();
  /// It must be idle if there are differences.
  void run(std::span<const launch_record> launches, stream::turn& turn);

private:
  ur_falx_command_t command_for(std::size_t index);

  const ref<context_impl> context_;
  const ref<device_impl> device_;
  const joining way_;
  std::vector<launch_record> launches_;
  abi::launch_block block_{};
  ur::owned<ur_exp_command_buffer_handle_t, urCommandBufferReleaseExp> handle_;
  ur::event last_run_;
};

/// Several replays of the same kernels, so that one can be changed while another runs.
class replay_pool {
public:
  static constexpr std::size_t most_copies = 4;

  /// The one that needs the fewest changes to run the launches now, or null.
  replay* best_for(std::span<const launch_record> launches) const;
  /// If the pool is full, its oldest makes room.
  replay& add(ref<replay> fresh, stream::turn& turn);
  std::size_t size() const { return copies_.size(); }
  /// Leaves them to the stream, to destroy when they have finished.
  void clear(stream::turn& turn);

private:
  std::vector<ref<replay>> copies_;
};

} // namespace falx::runtime
