#include "cache/entry.hpp"

#include "support/log.hpp"
#include "support/thread_id.hpp"

#include <cerrno>
#include <ctime>

#include <fcntl.h>
#include <unistd.h>

namespace falx::cache {
namespace {

constexpr std::string_view suffix = ".kernel";
/// An entry's time of change tells when it was last used, to within this.
constexpr std::time_t refresh_seconds = 3600;

struct header {
  std::array<char, 8> magic{'F', 'A', 'L', 'X', 'K', 'C', '0', '1'};
  key name;
  key checksum;

  bool operator==(const header&) const = default;
};

static_assert(sizeof(header) == entry_overhead);

std::string file_name(const key& name) { return concat(to_hex(name), suffix); }

} // namespace

std::optional<std::vector<std::byte>> read_entry(const file& folder, const key& name,
                                                 std::uint64_t limit) {
  const file entry = folder.open_inside(file_name(name), O_RDONLY);
  if (!entry) return std::nullopt;

  const struct stat status = entry.status();
  const auto size = static_cast<std::uint64_t>(status.st_size);
  header found{};
  if (size >= sizeof found && size <= limit && entry.read_value(0, found)) {
    std::vector<std::byte> payload(size - sizeof found);
    if (entry.read_at(sizeof found, payload) &&
        found == header{.name = name, .checksum = hash(payload)}) {
      if (std::time(nullptr) - status.st_mtime > refresh_seconds)
        futimens(entry.descriptor(), nullptr);
      return payload;
    }
  }
  log::note(log::topic::cache, "ignoring the damaged entry ", file_name(name));
  return std::nullopt;
}

bool write_entry(const file& folder, const key& name, std::span<const std::byte> payload,
                 mode_t permissions) {
  const int place = folder.descriptor();
  const std::string final_name = file_name(name);
  const std::string draft_name = concat(final_name, '.', thread_id());
  const file draft = folder.open_inside(draft_name, O_WRONLY | O_CREAT | O_TRUNC, permissions);
  if (draft && draft.write_value(0, header{.name = name, .checksum = hash(payload)}) &&
      draft.write_at(sizeof(header), payload) &&
      renameat(place, draft_name.c_str(), place, final_name.c_str()) == 0)
    return true;
  const int cause = errno;
  unlinkat(place, draft_name.c_str(), 0);
  errno = cause;
  return false;
}

bool is_entry_name(std::string_view name) {
  constexpr std::size_t digits = 2 * sizeof(key);
  return name.find_first_not_of("0123456789abcdef") == digits &&
         name.substr(digits).starts_with(suffix);
}

} // namespace falx::cache
