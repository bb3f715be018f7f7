#pragma once

#include <string>
#include <vector>

namespace falx::driver {

/// Replaces DPC++'s flags with Clang's, and drops those that one IR for all targets makes moot.
/// Throws error for a flag whose meaning Falx cannot give.
std::vector<std::string> translate_dpcpp_flags(const std::vector<std::string>& arguments);

} // namespace falx::driver
