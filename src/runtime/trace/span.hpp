// FALX_TRACE: what the host does.
#pragma once

#include "runtime/trace/profile.hpp"
#include "runtime/trace/trace_file.hpp"

namespace falx::runtime::trace {

/// The file that FALX_TRACE names, or null. The first call opens it, and throws errc::invalid if it
/// cannot.
trace_file* file();
inline bool enabled() { return file() != nullptr; }
/// Whether anything wants the times of all commands.
inline bool times_commands() {
  static const bool wanted = [] {
    const bool traces = enabled();
    return summary() != nullptr || traces;
  }();
  return wanted;
}

/// Nanoseconds on the timeline's clock.
std::uint64_t now();

/// Puts what this thread has done since `start` on the timeline. Only if enabled().
void add_span(const char* category, std::string_view name, std::uint64_t start);

} // namespace falx::runtime::trace
