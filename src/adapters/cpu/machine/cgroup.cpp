#include "adapters/cpu/machine/cgroup.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <fstream>

namespace falx::cpu {
namespace {

using limit = std::optional<std::uint64_t>;

/// Nothing for "max" and "-1", which both mean no limit.
limit read_number(const std::string& path, int position = 0) {
  std::ifstream file(path);
  std::string word;
  for (int index = 0; index <= position; ++index)
    if (!(file >> word)) return std::nullopt;
  return parse_unsigned(word);
}

limit whole_cpus(limit quota, limit period) {
  if (!quota || !period || *quota == 0 || *period == 0) return std::nullopt;
  return (*quota - 1) / *period + 1;
}

void tighten(limit& known, limit found) {
  if (found && (!known || *found < *known)) known = found;
}

void read_group(const std::string& folder, std::string_view controllers, cgroup_limits& limits) {
  const auto names = split(controllers, ',');
  const auto controls = [&](std::string_view name) {
    return std::find(names.begin(), names.end(), name) != names.end();
  };
  if (names.empty()) {
    const std::string quota = folder + "/cpu.max";
    tighten(limits.cpus, whole_cpus(read_number(quota), read_number(quota, 1)));
    tighten(limits.memory_bytes, read_number(folder + "/memory.max"));
  }
  if (controls("cpu"))
    tighten(limits.cpus, whole_cpus(read_number(folder + "/cpu.cfs_quota_us"),
                                    read_number(folder + "/cpu.cfs_period_us")));
  if (controls("memory"))
    tighten(limits.memory_bytes, read_number(folder + "/memory.limit_in_bytes"));
}

} // namespace

cgroup_limits read_cgroup_limits(const std::string& membership, const std::string& mount) {
  cgroup_limits limits;
  std::ifstream file(membership);
  // Each line is "id:controllers:path". Version 2 names no controllers.
  for (std::string line; std::getline(file, line);) {
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    // In a container the mount's root may itself be the group, and the path then leads nowhere.
    for (std::string_view path = std::string_view(line).substr(second + 1);;) {
      read_group(concat(mount, '/', controllers, path), controllers, limits);
      const std::size_t slash = path.rfind('/');
      if (slash == std::string_view::npos) break;
      path = path.substr(0, slash);
    }
  }
  return limits;
}

} // namespace falx::cpu
