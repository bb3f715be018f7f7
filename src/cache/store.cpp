// A folder holds KEY.kernel for each entry, and a ledger. The ledger has a bound on the entries'
// total size, so that saving seldom has to list the folder; its bytes also serve as locks.
#include "cache/store.hpp"

#include "cache/entry.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <memory>

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

namespace falx::cache {
namespace {

constexpr std::uint64_t default_limit_mb = 1024;
constexpr std::uint64_t greatest_limit_mb = 1 << 20;
constexpr mode_t private_folder = 0700;
constexpr const char* ledger_name = "falx-ledger";
constexpr long ledger_slot = 0;

/// The complement tells a damaged ledger from a good one.
struct ledger_record {
  std::uint64_t bytes;
  std::uint64_t complement;
};

template <class... Parts> void note(const Parts&... parts) {
  log::note(log::topic::cache, parts...);
}

void make_folders(const std::string& path) {
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    mkdir(path.substr(0, end).c_str(), private_folder);
  }
}

std::optional<std::string> if_absolute(const std::string& path) {
  return path.starts_with('/') ? std::optional(path) : std::nullopt;
}

std::optional<std::string> configured_folder() {
  if (auto chosen = settings::text("FALX_CACHE_DIR")) return chosen;
  if (const auto base = if_absolute(settings::text("XDG_CACHE_HOME").value_or("")))
    return *base + "/falx";
  if (const char* const variable = std::getenv("HOME"))
    if (const auto home = if_absolute(variable)) return *home + "/.cache/falx";
  return std::nullopt;
}

} // namespace

store::store(const std::string& path, std::uint64_t limit_bytes) : limit_(limit_bytes) {
  file folder = file::open(path, O_RDONLY | O_DIRECTORY);
  if (!folder && errno == ENOENT) {
    make_folders(path);
    folder = file::open(path, O_RDONLY | O_DIRECTORY);
  }
  if (!folder) {
    note("off: cannot use ", path, ": ", std::strerror(errno));
    return;
  }
  const struct stat status = folder.status();
  if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    log::warn("not caching kernels in ", path, ", because other users can write to it. Make it ",
              "yours alone (chmod go-w), or set FALX_CACHE_DIR to a folder that is.");
    return;
  }
  note("in ", path);
  folder_ = std::move(folder);
}

store store::from_settings() {
  if (!settings::flag("FALX_CACHE").value_or(true)) return {};
  const std::uint64_t limit_mb =
      settings::number("FALX_CACHE_MAX_MB", 1, greatest_limit_mb).value_or(default_limit_mb);
  if (const auto folder = configured_folder()) return {*folder, limit_mb << 20};
  note("off: none of FALX_CACHE_DIR, XDG_CACHE_HOME and HOME names a folder");
  return {};
}

std::optional<std::vector<std::byte>> store::load(const key& name) const {
  if (!enabled()) return std::nullopt;
  return read_entry(folder_, name, limit_);
}

void store::save(const key& name, std::span<const std::byte> payload) const {
  const std::uint64_t size = entry_overhead + payload.size();
  if (!enabled() || size > limit_) return;

  const file_lock ledger(folder_.open_inside(ledger_name, O_RDWR | O_CREAT), ledger_slot);
  make_room(ledger.locked(), size);
  if (!write_entry(folder_, name, payload, file::private_mode))
    note("cannot save ", to_hex(name), ": ", std::strerror(errno));
}

file_lock store::reserve(const key& name) const {
  std::uint32_t slot = 0;
  std::memcpy(&slot, name.data(), sizeof slot);
  return {enabled() ? folder_.open_inside(ledger_name, O_RDWR | O_CREAT) : file(),
          ledger_slot + 1 + slot};
}

void store::make_room(const file& ledger, std::uint64_t bytes) const {
  ledger_record record{};
  const bool known = ledger.read_value(0, record) && record.complement == ~record.bytes;
  // Going well below the limit keeps the next listing far off.
  if (!known || record.bytes > limit_ - bytes)
    record.bytes = evict_down_to(std::min(limit_ - bytes, limit_ / 4 * 3));
  record.bytes += bytes;
  record.complement = ~record.bytes;
  ledger.write_value(0, record);
}

std::uint64_t store::evict_down_to(std::uint64_t bytes) const {
  struct listed {
    std::pair<std::time_t, long> used;
    std::uint64_t size;
    std::string name;
  };
  std::vector<listed> entries;
  std::uint64_t total = 0;
  const int folder = folder_.descriptor();
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(
      fdopendir(openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC)), closedir);
  while (const dirent* item = listing ? readdir(listing.get()) : nullptr) {
    struct stat status{};
    // The folder may hold the user's own files too.
    if (!is_entry_name(item->d_name) ||
        fstatat(folder, item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                       static_cast<std::uint64_t>(status.st_size),
                       item->d_name});
    total += entries.back().size;
  }

  std::ranges::sort(entries, {}, &listed::used);
  for (const listed& entry : entries) {
    if (total <= bytes) break;
    if (unlinkat(folder, entry.name.c_str(), 0) != 0) continue;
    note("evicted ", entry.name);
    total -= entry.size;
  }
  return total;
}

} // namespace falx::cache
