// A stand-in for libcuda.so.1, and what a test may ask of it.
//
// It has two devices. Work runs as late as the driver's rules allow: only when something waits for
// it, and then only that work and what it was ordered after. The host faults on device memory. It
// refuses a call without a current context, and every call once its exit handler has run.
//
// A module is text with a ".entry NAME" for each kernel, and NAME must be one of the fake's own:
//   add(launch_block, {int* to; int amount})    to[i] += amount, for each work-item i
//   add_arguments(int* to, int amount)          the same, with separate arguments
//   add_from_memory(launch_block, closure*)     the same, with a pointer to the closure
//   fault(launch_block, {})                     loses the device
#pragma once

#include <array>
#include <cstddef>
#include <string>

#pragma GCC visibility push(default)
namespace falx::test::fake_cuda {

inline constexpr std::size_t memory_bytes = std::size_t{1} << 30;
inline constexpr std::size_t local_bytes = 100 << 10;

/// How often a driver function has been called, or one of these has happened: "host waits" (a call
/// had to run pending work), "dependent launches", "dependent edges", "unloads of code in use".
std::size_t count(const std::string& what);
/// The contexts, allocations, streams, events, modules and graphs that exist.
std::size_t live_objects();
/// Its three addressing modes, its filter and its flags.
std::array<int, 5> modes_of_newest_texture();
/// Until it is switched off, a query never lets work advance.
void stall(bool stalled);
/// The next call of `function` returns `result`.
void fail_next(const std::string& function, int result);
/// Forgets the counts, and any fault.
void reset();

} // namespace falx::test::fake_cuda
#pragma GCC visibility pop
