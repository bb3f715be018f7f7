#include "cache/shipped.hpp"

#include "cache/entry.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <unistd.h>

namespace falx::cache {
namespace {

constexpr mode_t readable_folder = 0755;
constexpr mode_t readable_file = 0644;
constexpr std::uint64_t greatest_entry = 1 << 30;

bool is_as_safe(const struct stat& folder, const struct stat& program) {
  return (folder.st_uid == program.st_uid || folder.st_uid == geteuid() || folder.st_uid == 0) &&
         (folder.st_mode & ~program.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

} // namespace

std::string shipped_folder_of(const std::string& program) { return program + ".falx"; }

std::optional<std::vector<std::byte>> load_shipped(const std::string& program, const key& name) {
  const std::string path = shipped_folder_of(program);
  const file folder = file::open(path, O_RDONLY | O_DIRECTORY);
  if (!folder) return std::nullopt;
  auto payload = read_entry(folder, name, greatest_entry);
  if (!payload || is_as_safe(folder.status(), file::open(program, O_PATH).status())) return payload;
  log::warn("not running the kernels in ", path, ", because other users can write to it. Give it ",
            "the program's owner, and chmod go-w it.");
  return std::nullopt;
}

void save_shipped(const std::string& program, const key& name, std::span<const std::byte> payload) {
  const std::string path = shipped_folder_of(program);
  if (mkdir(path.c_str(), readable_folder) == 0 || errno == EEXIST)
    if (const file folder = file::open(path, O_RDONLY | O_DIRECTORY))
      if (write_entry(folder, name, payload, readable_file)) return;
  throw error("cannot write to ", path, ": ", std::strerror(errno));
}

} // namespace falx::cache
