#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>

#include <sys/stat.h>

namespace falx::cache {

/// An open file or folder, or none. After a failure, errno says why.
class file {
public:
  static constexpr mode_t private_mode = 0600;

  file() = default;
  file(file&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  file& operator=(file other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~file();

  /// `flags` are those of open(2). A new file is private to the user.
  static file open(const std::string& path, int flags);
  /// A file in this folder. It follows no link, and never waits for a pipe.
  file open_inside(const std::string& name, int flags, mode_t permissions = private_mode) const;

  explicit operator bool() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }
  /// All zero on failure.
  struct stat status() const;

  /// Each is false unless all the bytes were moved.
  bool read_at(std::size_t offset, std::span<std::byte> bytes) const;
  bool write_at(std::size_t offset, std::span<const std::byte> bytes) const;

  template <class T> bool read_value(std::size_t offset, T& value) const {
    return read_at(offset, std::as_writable_bytes(std::span(&value, 1)));
  }
  template <class T> bool write_value(std::size_t offset, const T& value) const {
    return write_at(offset, std::as_bytes(std::span(&value, 1)));
  }

private:
  explicit file(int descriptor) : descriptor_(descriptor) {}

  int descriptor_ = -1;
};

/// Excludes other threads and processes from one numbered slot of a file. It dies with its process.
/// Locks only save work here, so one that stays taken for too long, as under a debugger, is
/// skipped.
class file_lock {
public:
  file_lock(file locked, long slot);
  file_lock(const file_lock&) = delete;
  file_lock& operator=(const file_lock&) = delete;
  ~file_lock();

  const file& locked() const { return file_; }

private:
  bool set(short type) const;

  file file_;
  long slot_;
};

} // namespace falx::cache
