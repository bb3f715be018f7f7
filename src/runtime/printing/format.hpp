#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace falx::runtime {

/// What printf would print. `texts` holds the format and then the text of each %s, each ending with
/// a zero. A conversion that means nothing on a device, or that lacks its argument, stays as typed.
std::string format_report(std::span<const std::uint64_t> arguments, std::string_view texts);

} // namespace falx::runtime
