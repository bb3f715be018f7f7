// The limits that control groups, of version 1 or 2, put on this process.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace falx::cpu {

/// Each is the tightest from the process's own group up to the root.
struct cgroup_limits {
  /// The CPU quota, rounded up to whole CPUs.
  std::optional<std::uint64_t> cpus;
  std::optional<std::uint64_t> memory_bytes;
};

/// A file that is missing or malformed sets no limit.
cgroup_limits read_cgroup_limits(const std::string& membership = "/proc/self/cgroup",
                                 const std::string& mount = "/sys/fs/cgroup");

} // namespace falx::cpu
