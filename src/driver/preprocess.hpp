// The plugin gives a source that tests __SYCL_DEVICE_ONLY__ its second pass, but no plugin runs
// where Clang only preprocesses. Without this, ccache would miss a change on the device's side.
#pragma once

#include "driver/command_line.hpp"
#include "support/target_pass.hpp"

#include <span>

namespace falx::driver {

/// Carries out -E, -M or -MM for the host and each device pass, and returns the exit status.
int preprocess_all_passes(const words& arguments, const intent& wanted,
                          std::span<const target_pass> passes);

/// Drops -save-temps, with a warning, if the text that it would compile holds only the host's side.
void keep_all_passes_whole(words& arguments, const intent& wanted,
                           std::span<const target_pass> passes);

} // namespace falx::driver
