// falx++: runs clang++ with Falx's headers, plugin and library added.
#include "driver/clang.hpp"
#include "driver/dpcpp_flags.hpp"
#include "driver/preprocess.hpp"
#include "driver/targets.hpp"
#include "support/error.hpp"
#include "support/shared_library.hpp"
#include "support/version.hpp"

#include <cstdio>
#include <span>

#include <llvm/Support/Path.h>

namespace falx::driver {
namespace {

constexpr const char* usage = R"(falx++ compiles and links SYCL 2020 programs:

  falx++ -O2 app.cpp -o app

It takes DPC++'s usual flags (-fsycl, -fsycl-targets=, -fp-model=, -qopenmp and others), and all of
Clang's, which follow.

)";

words compile_flags(const std::string& prefix, std::span<const target_pass> passes) {
  const std::string plugin = prefix + "/lib/falx/libfalx_plugin.so";
  // The C++ library needs /usr/include to stay last.
  words flags{"--start-no-unused-arguments",
              prefix == "/usr" ? "-idirafter" : "-isystem",
              prefix + "/include",
              "-idirafter",
              prefix + "/include/falx-dpcpp",
              "-idirafter",
              prefix + "/include/falx-maths",
              "-D__FALX__=1",
              "-DSYCL_LANGUAGE_VERSION=202012L",
              "-D__SYCL_SINGLE_SOURCE__=1",
              "-fplugin=" + plugin,
              "-fpass-plugin=" + plugin};
  for (const target_pass& each : passes) flags.push_back("-fplugin-arg-falx-" + each.text());
  flags.emplace_back("--end-no-unused-arguments");
  return flags;
}

words link_flags(const std::string& prefix) {
  const std::string folder = prefix + "/lib";
  // For the UR loader that libfalx.so needs, GNU ld would try LD_LIBRARY_PATH first.
  return {"-Xlinker", "--push-state",
          "-Xlinker", "--as-needed",
          "-Xlinker", folder + "/libfalx_maths.so",
          "-Xlinker", "--pop-state",
          "-Xlinker", folder + "/libfalx.so",
          "-Xlinker", "-rpath=" + folder,
          "-Xlinker", "-rpath-link=" + folder + "/falx"};
}

/// Those of the release whose flags and extensions Falx follows.
words intel_flags(std::string_view program) {
  words flags{"-D__INTEL_LLVM_COMPILER=20250300", "-DSYCL_IMPLEMENTATION_INTEL=1"};
  if (program == "icx") flags.emplace_back("--driver-mode=gcc");
  return flags;
}

int run(std::string_view program, const words& given) {
  const bool has_intels_name = program == "icpx" || program == "icx";
  const std::string folder = own_folder();
  const std::string prefix = folder.substr(0, folder.rfind('/'));
  words arguments = expand_response_files(given);
  const std::vector<target_pass> passes = passes_named_by(arguments);
  arguments = expand_home_folders(translate_dpcpp_flags(arguments));
  const intent wanted = intent_of(arguments);
  if (wanted.shows_version)
    std::printf("Falx %s%s\n", version(),
                has_intels_name ? ", standing in for Intel(R) oneAPI DPC++/C++ Compiler 2025.3.0. "
                                  "This is not Intel's compiler."
                                : "");
  if (wanted.shows_help) std::fputs(usage, stdout);

  arguments = with_flags(compile_flags(prefix, passes), arguments);
  if (has_intels_name) arguments = with_flags(intel_flags(program), arguments);
  if (wanted.links && (program != "icx" || !passes.empty()))
    arguments = with_flags(arguments, link_flags(prefix));
  if (wanted.reads_standard_input && (wanted.only_preprocesses || wanted.saves_preprocessed))
    keep_standard_input();
  if (wanted.only_preprocesses) return preprocess_all_passes(arguments, wanted, passes);
  if (wanted.saves_preprocessed) keep_all_passes_whole(arguments, wanted, passes);
  become_clang(arguments);
}

} // namespace
} // namespace falx::driver

int main(int count, char** arguments) {
  try {
    return falx::driver::run(llvm::sys::path::filename(arguments[0]),
                             {arguments + 1, arguments + count});
  } catch (const falx::error& failure) {
    std::fprintf(stderr, "falx++: error: %s\n", failure.what());
  }
  return 1;
}
