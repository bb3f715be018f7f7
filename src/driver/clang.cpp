#include "driver/clang.hpp"

#include "support/error.hpp"
#include "support/shared_library.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace falx::driver {
namespace {

std::optional<std::string> kept_input;

/// That of the conda environment that Falx is installed in, or else the one that built it.
const std::string& clang_path() {
  static const std::string path = [] {
    const std::string folder = own_folder();
    return llvm::sys::fs::exists(folder + "/../share/falx/uses-own-clang") ? folder + "/clang++"
                                                                           : FALX_CLANG;
  }();
  return path;
}

/// Arguments that came from a response file may be too long to be passed any other way.
words command_for(const words& arguments) {
  words command{clang_path()};
  const llvm::SmallVector<llvm::StringRef> texts{arguments.begin(), arguments.end()};
  if (llvm::sys::commandLineFitsWithinSystemLimits(clang_path(), texts))
    command.insert(command.end(), arguments.begin(), arguments.end());
  else
    command.push_back('@' + memory_file(as_response_file(arguments)));
  return command;
}

[[noreturn]] void fail_to_start(std::string_view reason) {
  throw error("cannot run ", clang_path(), " (", reason, "); install clang-22");
}

} // namespace

void become_clang(const words& arguments) {
  if (kept_input && !std::freopen(kept_input->c_str(), "r", stdin))
    throw error("cannot read the standard input again: ", std::strerror(errno));
  words command = command_for(arguments);
  std::vector<char*> pointers;
  for (std::string& word : command) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  std::fflush(stdout);
  execv(clang_path().c_str(), pointers.data());
  fail_to_start(std::strerror(errno));
}

clang_result run_clang(const words& arguments, bool silent) {
  const words command = command_for(arguments);
  const std::string output = memory_file("");
  std::optional<llvm::StringRef> streams[3] = {kept_input, output};
  if (silent) streams[2] = "/dev/null";

  std::string reason;
  bool not_started = false;
  const int status = llvm::sys::ExecuteAndWait(
      clang_path(), llvm::SmallVector<llvm::StringRef>{command.begin(), command.end()},
      std::nullopt, streams, 0, 0, &reason, &not_started);
  if (not_started) fail_to_start(reason);
  return {status, read_file(output)};
}

std::string memory_file(std::string_view text) {
  const int file = memfd_create("falx++", 0);
  if (file < 0 || write(file, text.data(), text.size()) != std::ssize(text))
    throw error("cannot make a temporary file: ", std::strerror(errno));
  return concat("/proc/self/fd/", file);
}

void keep_standard_input() { kept_input = memory_file(read_file("-")); }

std::string read_file(const std::string& path) {
  const auto contents = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!contents) throw error("cannot read ", path, ": ", contents.getError().message());
  return (*contents)->getBuffer().str();
}

} // namespace falx::driver
