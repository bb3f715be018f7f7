#include "driver/preprocess.hpp"

#include "driver/clang.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace falx::driver {
namespace {

struct device_side {
  /// When it is not the last, what the preprocessor must test for it.
  std::string condition;
  words flags{"-w", "-D__SYCL_DEVICE_ONLY__"};
  clang_result text{};
  std::string rules{};
};

/// The portable pass comes last.
std::vector<device_side> sides_of(std::span<const target_pass> passes) {
  std::vector<device_side> sides;
  for (const target_pass& pass : llvm::reverse(passes)) {
    sides.push_back({pass.condition()});
    for (const std::string& macro : pass.macros()) sides.back().flags.push_back("-D" + macro);
  }
  if (sides.empty()) sides.emplace_back();
  return sides;
}

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw error("cannot write the standard output: ", std::strerror(errno));
}

/// Joined text compiles as its source does.
std::string joined_text(const std::string& host, std::span<const device_side> sides) {
  const auto text_of = [](const device_side& side) {
    return side.text.status == 0 ? side.text.output : "#error the device's side has an error\n";
  };
  std::string others;
  for (const device_side& side : sides.first(sides.size() - 1))
    if (text_of(side) != text_of(sides.back()))
      others += concat("#elif ", side.condition, '\n', text_of(side));
  if (others.empty() && text_of(sides.back()) == host) return host;
  return concat("#ifndef __SYCL_DEVICE_ONLY__\n", host, others, "#else\n", text_of(sides.back()),
                "#endif\n");
}

/// Make and Ninja add up several rules for one target.
std::string joined_rules(std::string host, std::span<const device_side> sides) {
  for (const device_side& side : sides)
    if (host.find(side.rules) == std::string::npos) host += side.rules;
  return host;
}

} // namespace

int preprocess_all_passes(const words& arguments, const intent& wanted,
                          std::span<const target_pass> passes) {
  // A file that has no SYCL in it may fail with the macros, and will not be compiled with them. The
  // host goes last, so that what other flags write, such as -MJ, is the host's.
  std::vector<device_side> sides = sides_of(passes);
  for (device_side& side : sides) {
    words own = with_flags(with_flags(arguments, side.flags), wanted.to_standard_output);
    const std::string dependencies = memory_file("");
    if (!wanted.dependency_file.empty()) own = with_flags(own, {"-MF", dependencies});
    side.text = run_clang(own, /*silent=*/true);
    side.rules = wanted.lists_dependencies ? side.text.output : read_file(dependencies);
  }
  const clang_result host = run_clang(arguments);

  const auto joined = [&](const std::string& text, bool are_rules) {
    return are_rules ? joined_rules(text, sides) : joined_text(text, sides);
  };
  const auto add_device_sides = [&](const std::string& path, bool are_rules) {
    if (host.status == 0 && path != "-" && llvm::sys::fs::is_regular_file(path))
      write_file(path, joined(read_file(path), are_rules));
  };
  add_device_sides(wanted.dependency_file, true);
  add_device_sides(wanted.destination, wanted.lists_dependencies);
  print(host.status == 0 && wanted.destination == "-"
            ? joined(host.output, wanted.lists_dependencies)
            : host.output);
  return host.status;
}

void keep_all_passes_whole(words& arguments, const intent& wanted,
                           std::span<const target_pass> passes) {
  const words probe = with_flags(with_flags(arguments, {"-E"}), wanted.to_standard_output);
  const std::string host = run_clang(probe, true).output;
  if (llvm::all_of(sides_of(passes), [&](const device_side& side) {
        return run_clang(with_flags(probe, side.flags), true).output == host;
      }))
    return;
  llvm::errs() << "falx++: warning: ignoring -save-temps, since the source tests "
                  "__SYCL_DEVICE_ONLY__ or a target's macro; -E shows every pass\n";
  std::erase_if(arguments, [](std::string_view word) {
    return word.starts_with("-save-temps") || word.starts_with("--save-temps") ||
           word == "-no-integrated-cpp";
  });
}

} // namespace falx::driver
