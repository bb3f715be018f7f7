// One entry of a folder: the file KEY.kernel, which holds its key and a checksum before its
// payload.
#pragma once

#include "cache/file.hpp"
#include "cache/key.hpp"

#include <optional>

namespace falx::cache {

/// What an entry takes beyond its payload.
inline constexpr std::size_t entry_overhead = 8 + 2 * sizeof(key);

/// Exactly what was written, or nothing. A file of more than `limit` bytes counts as damaged.
std::optional<std::vector<std::byte>> read_entry(const file& folder, const key&,
                                                 std::uint64_t limit);

/// Readers see the whole entry or none of it. After a failure, errno says why.
bool write_entry(const file& folder, const key&, std::span<const std::byte> payload,
                 mode_t permissions);

/// Whether a file is an entry, or what a killed process left of one.
bool is_entry_name(std::string_view name);

} // namespace falx::cache
