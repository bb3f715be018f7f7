// FALX_FUSE.
#pragma once

#include "runtime/commands/action.hpp"

namespace falx::runtime {

enum class eagerness {
  off,
  /// Launches are joined where that is found to save time.
  measured,
  /// Whatever may be joined is, in each possible way in turn. Nothing is timed, and the program
  /// waits for each compile.
  always,
};

/// It is off wherever the user is looking at single launches. Throws errc::invalid for a bad value.
eagerness eagerness_for(const device_impl& device);

/// Whether nothing about the launch itself stops it from being held back, or joined with others.
bool may_be_joined(const kernel_action& kernel);

} // namespace falx::runtime
