// One launch that does the work of several, each work-item running their kernels in turn.
#pragma once

#include "runtime/window/placed_launch.hpp"

namespace falx::runtime {

class fused_launch {
public:
  /// The caller has proved that the parts may be fused. Empty if the effort does not suffice.
  /// Throws sycl::exception if the code cannot be had, or might round otherwise than theirs.
  static std::optional<fused_launch> of(std::span<const placed_launch> parts, effort allowed);

  /// Takes the arguments of launches that the parts' patterns admit, and the best code there is
  /// after `runs` more runs. Says whether that is other code.
  bool update(std::span<const kernel_action* const> parts, std::uint64_t runs);

  const kernel_action& launch() const { return launch_; }

private:
  explicit fused_launch(kernel_action launch) : launch_(std::move(launch)) {}

  kernel_action launch_;
};

/// What the parts' closures take, end to end.
std::size_t fused_closure_bytes(std::span<const placed_launch> parts);

} // namespace falx::runtime
