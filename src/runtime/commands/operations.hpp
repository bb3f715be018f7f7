// What an action comes down to on a device, for a stream and for a command buffer alike.
#pragma once

#include "runtime/commands/action.hpp"

namespace falx::runtime {

/// Calls `take(operation, is_last)` for each. They must run in that order, and there may be none.
/// `scratch` is a kernel's scratch memory.
template <class Take> void for_each_operation(const action& what, void* scratch, const Take& take) {
  const auto take_rows = [&](ur_falx_command_kind_t kind, std::span<const rows> pieces,
                             std::span<const std::byte> pattern) {
    for (const rows& piece : pieces)
      take({.kind = kind,
            .pData = pattern.data(),
            .dataSize = pattern.size(),
            .pDst = piece.to,
            .pSrc = piece.from,
            .width = piece.width,
            .height = piece.height,
            .dstPitch = piece.to_pitch,
            .srcPitch = piece.from_pitch},
           &piece == &pieces.back());
  };
  if (const auto* kernel = std::get_if<kernel_action>(&what); kernel && !kernel->prepared.empty()) {
    abi::launch_block block = kernel->prepared.block;
    if (kernel->prepared.scratch_bytes != 0) block.scratch = scratch;
    take({.kind = UR_FALX_COMMAND_KIND_KERNEL,
          .hKernel = kernel->prepared.code->kernel.get(),
          .pLaunchBlock = &block,
          .pData = kernel->closure.data(),
          .dataSize = kernel->closure.size()},
         true);
  } else if (const auto* copy = std::get_if<copy_action>(&what)) {
    take_rows(UR_FALX_COMMAND_KIND_COPY, copy->pieces, {});
  } else if (const auto* fill = std::get_if<fill_action>(&what)) {
    take_rows(UR_FALX_COMMAND_KIND_FILL, fill->pieces, fill->pattern);
  } else if (const auto* hint = std::get_if<hint_action>(&what); hint && hint->has_effect()) {
    take({.kind = hint->is_prefetch ? UR_FALX_COMMAND_KIND_PREFETCH : UR_FALX_COMMAND_KIND_ADVISE,
          .advice = static_cast<ur_usm_advice_flags_t>(hint->advice),
          .pSrc = hint->address,
          .width = hint->bytes},
         true);
  }
}

} // namespace falx::runtime
