// Paths as users type them, and files that Falx writes for them.
#pragma once

#include <string>
#include <string_view>

namespace falx {

/// Does for a path what no shell has done: a leading `~` or `~user`, and `$HOME` or `${HOME}`
/// anywhere, become that home folder. Throws error if the caller has none.
std::string expand_home(std::string_view path);

/// Replaces the file's contents. Throws error, and then leaves no partial file.
void write_file(const std::string& path, std::string_view bytes);

/// The same for a file that `setting` asked for, and that the program can do without: a failure
/// gives a warning and false.
bool write_or_warn(std::string_view setting, const std::string& path, std::string_view bytes);

} // namespace falx
