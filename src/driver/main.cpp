// falx++: runs clang++ with Falx's headers, plugin and library added.
#include "driver/clang.hpp"
#include "driver/dpcpp_flags.hpp"
#include "driver/preprocess.hpp"
#include "support/error.hpp"
#include "support/shared_library.hpp"
#include "support/version.hpp"

#include <cstdio>

namespace falx::driver {
namespace {

constexpr const char* usage = R"(falx++ compiles and links SYCL 2020 programs:

  falx++ -O2 app.cpp -o app

It takes DPC++'s usual flags (-fsycl, -fsycl-targets=, -fp-model=, -qopenmp and others), and all of
Clang's, which follow.

)";

words compile_flags(const std::string& prefix) {
  const std::string plugin = prefix + "/lib/falx/libfalx_plugin.so";
  // The C++ library needs /usr/include to stay last.
  return {"--start-no-unused-arguments",
          prefix == "/usr" ? "-idirafter" : "-isystem",
          prefix + "/include",
          "-D__FALX__=1",
          "-DSYCL_LANGUAGE_VERSION=202012L",
          "-D__SYCL_SINGLE_SOURCE__=1",
          "-fplugin=" + plugin,
          "-fpass-plugin=" + plugin,
          "--end-no-unused-arguments"};
}

words link_flags(const std::string& prefix) {
  const std::string folder = prefix + "/lib";
  // For the UR loader that libfalx.so needs, GNU ld would try LD_LIBRARY_PATH first.
  return {"-Xlinker", folder + "/libfalx.so",           "-Xlinker", "-rpath=" + folder,
          "-Xlinker", "-rpath-link=" + folder + "/falx"};
}

int run(const words& given) {
  const std::string folder = own_folder();
  const std::string prefix = folder.substr(0, folder.rfind('/'));
  words arguments = expand_home_folders(translate_dpcpp_flags(expand_response_files(given)));
  const intent wanted = intent_of(arguments);
  if (wanted.shows_version) std::printf("Falx %s\n", version());
  if (wanted.shows_help) std::fputs(usage, stdout);

  arguments = with_flags(compile_flags(prefix), arguments);
  if (wanted.links) arguments = with_flags(arguments, link_flags(prefix));
  if (wanted.reads_standard_input && (wanted.only_preprocesses || wanted.saves_preprocessed))
    keep_standard_input();
  if (wanted.only_preprocesses) return preprocess_both_passes(arguments, wanted);
  if (wanted.saves_preprocessed) keep_both_passes_whole(arguments, wanted);
  become_clang(arguments);
}

} // namespace
} // namespace falx::driver

int main(int count, char** arguments) {
  try {
    return falx::driver::run({arguments + 1, arguments + count});
  } catch (const falx::error& failure) {
    std::fprintf(stderr, "falx++: error: %s\n", failure.what());
  }
  return 1;
}
