// FALX_TRACE: what the host does.
#pragma once

#include <cstdint>
#include <string_view>

namespace falx::runtime::trace {

/// Whether FALX_TRACE names a file. The first call opens it, and throws errc::invalid if it cannot.
bool enabled();

/// Nanoseconds on the timeline's clock.
std::uint64_t now();

/// Puts what this thread has done since `start` on the timeline. Only if enabled().
void add_span(const char* category, std::string_view name, std::uint64_t start);

} // namespace falx::runtime::trace
