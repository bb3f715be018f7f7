// What a thread needs in order to run kernels.
#pragma once

#include <cstddef>
#include <span>

namespace falx::cpu {

/// Every thread that runs kernels has stack for frames of this size, and to spare.
inline constexpr std::size_t largest_ordinary_frame = 2 << 20;

/// Starts a detached thread on those CPUs, with room for large private arrays and with the signals
/// that are meant for the user's threads blocked. False if the system refuses.
bool start_thread(std::span<const unsigned> cpus, void* (*body)(void*), void* argument);

/// Whether the calling thread has stack enough left for a kernel.
bool has_stack_for_kernels();

} // namespace falx::cpu
