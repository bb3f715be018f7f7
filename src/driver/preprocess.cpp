#include "driver/preprocess.hpp"

#include "driver/clang.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace falx::driver {
namespace {

const words device_flags{"-w", "-D__SYCL_DEVICE_ONLY__"};

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw error("cannot write the standard output: ", std::strerror(errno));
}

/// Make and Ninja add up two rules for one target, and joined text compiles as its source does.
std::string joined(const std::string& host, const clang_result& device, bool are_rules) {
  if (device.status == 0 && host == device.output) return host;
  if (are_rules) return host + device.output;
  return concat("#ifndef __SYCL_DEVICE_ONLY__\n", host, "#else\n",
                device.status == 0 ? device.output : "#error the device's side has an error\n",
                "#endif\n");
}

} // namespace

int preprocess_both_passes(const words& arguments, const intent& wanted) {
  words device_arguments =
      with_flags(with_flags(arguments, device_flags), wanted.to_standard_output);
  const std::string device_dependencies = memory_file("");
  if (!wanted.dependency_file.empty())
    device_arguments = with_flags(device_arguments, {"-MF", device_dependencies});
  // A file that has no SYCL in it may fail with the macro, and will not be compiled with it. The
  // host goes last, so that what other flags write, such as -MJ, is the host's.
  const clang_result device = run_clang(device_arguments, /*silent=*/true);
  const clang_result host = run_clang(arguments);

  const auto add_device_side = [&](const std::string& path, const clang_result& side, bool rules) {
    if (host.status == 0 && path != "-" && llvm::sys::fs::is_regular_file(path))
      write_file(path, joined(read_file(path), side, rules));
  };
  add_device_side(wanted.dependency_file, {device.status, read_file(device_dependencies)}, true);
  add_device_side(wanted.destination, device, wanted.lists_dependencies);
  print(host.status == 0 && wanted.destination == "-"
            ? joined(host.output, device, wanted.lists_dependencies)
            : host.output);
  return host.status;
}

void keep_both_passes_whole(words& arguments, const intent& wanted) {
  const words probe = with_flags(with_flags(arguments, {"-E"}), wanted.to_standard_output);
  if (run_clang(probe, true).output == run_clang(with_flags(probe, device_flags), true).output)
    return;
  llvm::errs() << "falx++: warning: ignoring -save-temps, since the source tests "
                  "__SYCL_DEVICE_ONLY__; -E shows both passes\n";
  std::erase_if(arguments, [](std::string_view word) {
    return word.starts_with("-save-temps") || word.starts_with("--save-temps") ||
           word == "-no-integrated-cpp";
  });
}

} // namespace falx::driver
