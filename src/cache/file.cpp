#include "cache/file.hpp"

#include <cerrno>
#include <ctime>

#include <fcntl.h>
#include <unistd.h>

namespace falx::cache {
namespace {

constexpr timespec lock_pause{0, 2'000'000};
constexpr int lock_attempts = 10'000;

template <class Byte, class Transfer>
bool transfer_all(int descriptor, std::size_t offset, std::span<Byte> bytes, Transfer transfer) {
  while (!bytes.empty()) {
    const ssize_t moved = transfer(descriptor, bytes.data(), bytes.size(), offset);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    bytes = bytes.subspan(moved);
    offset += moved;
  }
  return true;
}

} // namespace

file::~file() {
  if (descriptor_ >= 0) close(descriptor_);
}

file file::open(const std::string& path, int flags) {
  return file(::open(path.c_str(), flags | O_CLOEXEC, private_mode));
}

file file::open_inside(const std::string& name, int flags, mode_t permissions) const {
  return file(
      openat(descriptor_, name.c_str(), flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, permissions));
}

struct stat file::status() const {
  struct stat result{};
  fstat(descriptor_, &result);
  return result;
}

bool file::read_at(std::size_t offset, std::span<std::byte> bytes) const {
  return transfer_all(descriptor_, offset, bytes, pread);
}

bool file::write_at(std::size_t offset, std::span<const std::byte> bytes) const {
  return transfer_all(descriptor_, offset, bytes, pwrite);
}

file_lock::file_lock(file locked, long slot) : file_(std::move(locked)), slot_(slot) {
  for (int attempt = 0; attempt < lock_attempts && !set(F_WRLCK); ++attempt) {
    if (errno != EAGAIN && errno != EACCES) return;
    nanosleep(&lock_pause, nullptr);
  }
}

// Closing would not do: a child made by fork shares the lock.
file_lock::~file_lock() { set(F_UNLCK); }

bool file_lock::set(short type) const {
  const flock range{.l_type = type, .l_whence = SEEK_SET, .l_start = slot_, .l_len = 1};
  return fcntl(file_.descriptor(), F_OFD_SETLK, &range) == 0;
}

} // namespace falx::cache
