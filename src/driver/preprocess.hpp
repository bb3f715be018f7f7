// The plugin gives a source that tests __SYCL_DEVICE_ONLY__ its second pass, but no plugin runs
// where Clang only preprocesses. Without this, ccache would miss a change on the device's side.
#pragma once

#include "driver/command_line.hpp"

namespace falx::driver {

/// Carries out -E, -M or -MM for both passes, and returns the exit status.
int preprocess_both_passes(const words& arguments, const intent& wanted);

/// Drops -save-temps, with a warning, if the text that it would compile holds only the host's side.
void keep_both_passes_whole(words& arguments, const intent& wanted);

} // namespace falx::driver
