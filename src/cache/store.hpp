// Compiled kernels on disk. No fault of the disk is an error: the kernel is compiled again.
#pragma once

#include "cache/file.hpp"
#include "cache/key.hpp"

#include <optional>

namespace falx::cache {

/// One folder of entries. Any number of threads and processes may use it at once.
class store {
public:
  /// A store that keeps nothing.
  store() = default;
  /// Makes the folder if need be. One that others can write to is refused, with a warning.
  store(const std::string& path, std::uint64_t limit_bytes);

  /// Where FALX_CACHE, FALX_CACHE_DIR and FALX_CACHE_MAX_MB say. Throws setting_error.
  static store from_settings();

  bool enabled() const { return static_cast<bool>(folder_); }

  /// Exactly what was saved, or nothing.
  std::optional<std::vector<std::byte>> load(const key&) const;
  /// Readers see the whole entry or none of it. Those used longest ago make room.
  void save(const key&, std::span<const std::byte> payload) const;

  /// Hold this while making an entry, and others that want the same one wait for it.
  file_lock reserve(const key&) const;

private:
  void make_room(const file& ledger, std::uint64_t bytes) const;
  std::uint64_t evict_down_to(std::uint64_t bytes) const;

  file folder_;
  std::uint64_t limit_ = 0;
};

} // namespace falx::cache
