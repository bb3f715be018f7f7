#include "support/files.hpp"

#include "support/error.hpp"
#include "support/log.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <system_error>
#include <vector>

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

namespace falx {
namespace {

/// An empty `user` is the caller.
std::optional<std::string> home_of(const std::string& user) {
  if (const char* home = std::getenv("HOME"); user.empty() && home && *home != '\0') return home;
  std::vector<char> storage(16 << 10);
  passwd entry{};
  passwd* found = nullptr;
  if (user.empty())
    getpwuid_r(geteuid(), &entry, storage.data(), storage.size(), &found);
  else
    getpwnam_r(user.c_str(), &entry, storage.data(), storage.size(), &found);
  return found ? std::optional<std::string>(found->pw_dir) : std::nullopt;
}

/// The length of the `$HOME` or `${HOME}` that `text` starts with, or 0.
std::size_t home_variable_at(std::string_view text) {
  if (text.starts_with("${HOME}")) return 7;
  return text.starts_with("$HOME") && !is_identifier(text.substr(5, 1)) ? 5 : 0;
}

} // namespace

std::string expand_home(std::string_view path) {
  const auto own_home = [path] {
    if (auto home = home_of("")) return *home;
    throw error("cannot expand ", path, ", since HOME is not set");
  };
  std::string expanded;
  if (path.starts_with('~')) {
    const std::size_t end = std::min(path.find('/'), path.size());
    // As in a shell, a name that is no user's is a file's.
    if (const auto home = end == 1 ? own_home() : home_of(std::string(path.substr(1, end - 1)))) {
      expanded = *home;
      path.remove_prefix(end);
    }
  }
  while (!path.empty()) {
    const std::size_t length = home_variable_at(path);
    expanded += length != 0 ? own_home() : std::string(1, path.front());
    path.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return expanded;
}

void write_file(const std::string& path, std::string_view bytes) {
  int failure = 0;
  if (std::FILE* const file = std::fopen(path.c_str(), "wbe")) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size()) failure = errno;
    if (std::fclose(file) != 0) failure = errno;
    if (failure == 0) return;
    if (struct stat status{}; lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode))
      unlink(path.c_str());
  } else {
    failure = errno;
  }
  throw error("cannot write ", path, ": ", std::generic_category().message(failure));
}

bool write_or_warn(std::string_view setting, const std::string& path, std::string_view bytes) {
  try {
    write_file(path, bytes);
    return true;
  } catch (const error& failure) {
    log::warn(setting, ": ", failure.what());
    return false;
  }
}

} // namespace falx
