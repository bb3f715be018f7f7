#include "adapters/cpu/loaded_binary.hpp"

#include "adapters/common/failure.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <system_error>

namespace falx::cpu {
namespace {

[[noreturn]] void fail(std::string_view step) {
  throw adapter::failure(UR_RESULT_ERROR_OUT_OF_RESOURCES, "cannot ", step, ": ",
                         std::generic_category().message(errno));
}

/// dlopen returns the library that it last loaded by the same path, and descriptors' numbers recur.
/// So a serial number is spelt into the path, in steps that lead nowhere.
std::string unique_path(int file) {
  static constinit std::atomic<std::uint64_t> loads{0};
  // Not "self", which a debugger would take for its own process.
  char process[32] = {};
  if (readlink("/proc/self", process, sizeof process - 1) < 0) fail("load kernels without /proc");
  std::string path = concat("/proc/", process, "/fd/");
  for (std::uint64_t serial = loads++; serial != 0; serial /= 2) path += serial % 2 ? "./" : "/";
  return concat(path, file);
}

shared_library load(int file, std::span<const std::uint8_t> binary) {
  if (file < 0) fail("make a file in memory for a kernel");
  while (!binary.empty()) {
    const ssize_t written = write(file, binary.data(), binary.size());
    if (written < 0) fail("write a kernel to a file in memory");
    binary = binary.subspan(written);
  }
  const std::string path = unique_path(file);
  try {
    return shared_library(path);
  } catch (const error& cause) {
    throw adapter::failure(UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE, cause.what());
  }
}

} // namespace

loaded_binary::loaded_binary(std::span<const std::uint8_t> binary, const std::string& label)
    : file_(memfd_create(label.substr(0, 200).c_str(), MFD_CLOEXEC)),
      library_(load(file_.number, binary)) {
  // Only a debugger needs the file from here on, so it stays open while descriptors are plentiful.
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) != 0 ||
                      static_cast<rlim_t>(file_.number) > limit.rlim_cur / 4)
    file_.close();
}

void loaded_binary::descriptor::close() {
  if (number >= 0) ::close(std::exchange(number, -1));
}

} // namespace falx::cpu
