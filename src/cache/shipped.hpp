// The kernels that ship with a program or library, in the folder FILE.falx beside it.
#pragma once

#include "cache/key.hpp"

#include <optional>

namespace falx::cache {

std::string shipped_folder_of(const std::string& program);

/// A folder that someone may write to who could not also replace the program is refused, with a
/// warning.
std::optional<std::vector<std::byte>> load_shipped(const std::string& program, const key&);

/// Everyone may read the entry. Throws falx::error.
void save_shipped(const std::string& program, const key&, std::span<const std::byte> payload);

} // namespace falx::cache
