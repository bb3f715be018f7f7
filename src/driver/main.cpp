// falx++: runs clang++ with Falx's headers, plugin and library added.
#include "driver/command_line.hpp"
#include "driver/dpcpp_flags.hpp"
#include "support/error.hpp"
#include "support/shared_library.hpp"
#include "support/version.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

namespace falx::driver {
namespace {

using words = std::vector<std::string>;

constexpr const char* usage = R"(falx++ compiles and links SYCL 2020 programs:

  falx++ -O2 app.cpp -o app

It takes DPC++'s usual flags (-fsycl, -fsycl-targets=, -fp-model=, -qopenmp and others), and all of
Clang's, which follow.

)";

words compile_flags(const std::string& prefix) {
  const std::string plugin = prefix + "/lib/falx/libfalx_plugin.so";
  return {"--start-no-unused-arguments", "-isystem",
          prefix + "/include",           "-DSYCL_LANGUAGE_VERSION=202012L",
          "-D__SYCL_SINGLE_SOURCE__=1",  "-fplugin=" + plugin,
          "-fpass-plugin=" + plugin,     "--end-no-unused-arguments"};
}

words link_flags(const std::string& prefix) {
  const std::string folder = prefix + "/lib";
  return {"-Xlinker", folder + "/libfalx.so", "-Xlinker", "-rpath", "-Xlinker", folder};
}

/// A command line that came from a response file may be too long to be passed any other way.
std::string through_response_file(const words& arguments) {
  const std::string text = as_response_file(arguments);
  const int file = memfd_create("falx++ arguments", 0);
  if (file < 0 || write(file, text.data(), text.size()) != std::ssize(text))
    throw error("cannot pass the arguments on: ", std::strerror(errno));
  return concat("@/proc/self/fd/", file);
}

[[noreturn]] void become_clang(words arguments) {
  arguments.insert(arguments.begin(), FALX_CLANG);
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  std::fflush(stdout);
  execv(FALX_CLANG, pointers.data());
  throw error("cannot run " FALX_CLANG " (", std::strerror(errno), "); install clang-22");
}

[[noreturn]] void run(const words& given) {
  const words expanded = expand_response_files(given);
  words arguments = translate_dpcpp_flags(expanded);
  const intent wanted = intent_of(arguments);
  if (wanted.shows_version) std::printf("Falx %s\n", version());
  if (wanted.shows_help) std::fputs(usage, stdout);

  const std::string folder = own_folder();
  const std::string prefix = folder.substr(0, folder.rfind('/'));
  const words compiling = compile_flags(prefix);
  const words linking = wanted.links ? link_flags(prefix) : words{};
  arguments.insert(std::ranges::find(arguments, "--"), linking.begin(), linking.end());
  arguments.insert(arguments.begin(), compiling.begin(), compiling.end());
  become_clang(expanded == given ? arguments : words{through_response_file(arguments)});
}

} // namespace
} // namespace falx::driver

int main(int count, char** arguments) {
  try {
    falx::driver::run({arguments + 1, arguments + count});
  } catch (const falx::error& failure) {
    std::fprintf(stderr, "falx++: error: %s\n", failure.what());
  }
  return 1;
}
