#include "adapters/cpu/loaded_binary.hpp"

#include "adapters/common/failure.hpp"
#include "support/immortal.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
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

void write_all(int file, std::span<const std::uint8_t> binary) {
  if (file < 0) fail("make a file for a kernel");
  while (!binary.empty()) {
    const ssize_t written = write(file, binary.data(), binary.size());
    if (written < 0) fail("write a kernel to a file");
    binary = binary.subspan(written);
  }
}

} // namespace

// `perf record` gives itself away by naming its cache of binaries.
const std::optional<std::string>& lasting_folder() {
  static immortal<std::optional<std::string>> only([]() -> std::optional<std::string> {
    if (auto folder = settings::text("FALX_DUMP")) return folder;
    const char* const cache = secure_getenv("PERF_BUILDID_DIR");
    return cache && cache[0] == '/' ? std::optional(concat(cache, "/falx")) : std::nullopt;
  }());
  return *only;
}

loaded_binary::loaded_binary(std::span<const std::uint8_t> binary, const std::string& label) {
  if (const auto& folder = lasting_folder()) {
    try {
      load_from_folder(binary, *folder);
      return;
    } catch (const std::exception& cause) {
      log::warn("profilers will not name a CPU kernel, as it cannot be kept in ", *folder, ": ",
                cause.what());
    }
  }
  load_from_memory(binary, label);
}

void loaded_binary::load_from_folder(std::span<const std::uint8_t> binary,
                                     const std::string& folder) {
  constexpr std::string_view suffix = ".so";
  std::filesystem::create_directories(folder);
  std::string path = concat(std::filesystem::absolute(folder).string(), "/kernel-XXXXXX", suffix);
  const descriptor file(mkostemps(path.data(), suffix.size(), O_CLOEXEC));
  write_all(file.number, binary);
  library_.emplace(path);
}

void loaded_binary::load_from_memory(std::span<const std::uint8_t> binary,
                                     const std::string& label) {
  constexpr std::size_t longest_label = 249;
  file_.number = memfd_create(label.substr(0, longest_label).c_str(), MFD_CLOEXEC);
  write_all(file_.number, binary);
  const std::string path = unique_path(file_.number);
  try {
    library_.emplace(path);
  } catch (const error& cause) {
    throw adapter::failure(UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE, cause.what());
  }
  // Only a debugger needs the file from here on, so it stays open while descriptors are plentiful.
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) != 0 ||
                      static_cast<rlim_t>(file_.number) > limit.rlim_cur / 4)
    file_.close();
}

void loaded_binary::descriptor::close() {
  if (number >= 0) ::close(std::exchange(number, -1));
}

} // namespace falx::cpu
