#include "driver/preprocess.hpp"

#include "driver/clang.hpp"
#include "support/error.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

namespace falx::driver {
namespace {

const words device_flags{"-w", "-D__SYCL_DEVICE_ONLY__"};

void write_file(const std::string& path, const std::string& text) {
  const auto write = [&](llvm::raw_ostream& stream) {
    stream << text;
    return llvm::Error::success();
  };
  if (llvm::Error failure = llvm::writeToOutput(path, write))
    throw error(llvm::toString(std::move(failure)));
}

/// Make and Ninja add up two rules for one target, and joined text compiles as its source does.
std::string joined(const std::string& host, const clang_result& device, const intent& wanted) {
  if (device.status == 0 && host == device.output) return host;
  if (wanted.lists_dependencies) return host + device.output;
  return concat("#ifndef __SYCL_DEVICE_ONLY__\n", host, "#else\n",
                device.status == 0 ? device.output : "#error the device's side has an error\n",
                "#endif\n");
}

} // namespace

int preprocess_both_passes(const words& arguments, const intent& wanted) {
  const clang_result host = run_clang(arguments);
  const bool to_file = wanted.destination != "-";
  if (host.status != 0 || (to_file && !llvm::sys::fs::is_regular_file(wanted.destination))) {
    write_file("-", host.output);
    return host.status;
  }
  // A file that has no SYCL in it may fail with the macro, and will not be compiled with it.
  const clang_result device = run_clang(
      with_flags(with_flags(arguments, device_flags), wanted.to_standard_output), /*silent=*/true);
  const std::string text = to_file ? read_file(wanted.destination) : host.output;
  write_file(wanted.destination, joined(text, device, wanted));
  return 0;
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
