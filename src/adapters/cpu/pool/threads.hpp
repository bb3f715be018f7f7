// What a thread needs in order to run kernels.
#pragma once

#include <span>

namespace falx::cpu {

/// Starts a detached thread on those CPUs, with room for large private arrays and with the signals
/// that are meant for the user's threads blocked. False if the system refuses.
bool start_thread(std::span<const unsigned> cpus, void* (*body)(void*), void* argument);

/// Whether the calling thread has stack enough left for a kernel.
bool has_stack_for_kernels();

/// Kernels round to nearest and keep denormals, whichever thread runs them. Returns the mode that
/// the thread had.
unsigned enter_kernel_float_mode();
void restore_float_mode(unsigned mode);

} // namespace falx::cpu
