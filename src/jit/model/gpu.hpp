// The models of the devices that run kernels as a grid of blocks.
#pragma once

#include "jit/instruction_set.hpp"
#include "support/text.hpp"

namespace falx::jit {

struct gpu_model {
  /// The width of a coarsened range kernel's block, and the most threads in any range kernel's.
  unsigned range_block = 256;
  /// A range of several dimensions gets blocks no wider than this, if it has the rows.
  unsigned tile_width = 16;
  /// A grid fills the device if it gives each compute unit this many threads.
  unsigned threads_to_fill_a_unit = 2048;
  /// The greatest hints::max_coarsening. With 1 the target does not coarsen, and is told neither
  /// that hint nor the size of the local accessors.
  std::uint8_t greatest_coarsening = 1;
  /// A kernel can start before the one ahead of it has ended. Only then is there a use for
  /// hints::fills_device.
  bool starts_early = false;
};

inline constexpr gpu_model volta_model{.greatest_coarsening = 4};
inline constexpr gpu_model hopper_model{.greatest_coarsening = 4, .starts_early = true};
inline constexpr gpu_model amdgpu_model;
inline constexpr gpu_model spirv_model;

inline const gpu_model& gpu_model_of(instruction_set family, std::string_view arch) {
  if (family != instruction_set::ptx)
    return family == instruction_set::amdgpu ? amdgpu_model : spirv_model;
  return arch.starts_with("sm_") && parse_unsigned(arch.substr(3)) >= 90U ? hopper_model
                                                                          : volta_model;
}

} // namespace falx::jit
