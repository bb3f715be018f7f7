// Arguments as text.
#pragma once

#include "ur/layers/description.hpp"

#include <string>

namespace falx::ur {

std::string format_address(const void* address);

/// An input's value, or an output's once the call has succeeded. It is one line, and long arrays
/// and strings are cut short.
std::string format_argument(const call& current, const variable_info& param);

/// In quotes, with control characters escaped.
std::string format_string(std::string_view text);

} // namespace falx::ur
