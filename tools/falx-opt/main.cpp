// falx-opt: runs chosen passes of the JIT on a file of LLVM IR.
#include "jit/settings.hpp"
#include "options.hpp"
#include "support/shared_library.hpp"
#include "support/version.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>

#include <getopt.h>

namespace falx::opt {
namespace {

constexpr std::string_view introduction = R"(usage: falx-opt [OPTION]... FILE

Runs passes of Falx's JIT on FILE, which is LLVM IR as text; - is the standard input. It prints
the IR, the plan and the kernel's traits. FALX_COARSEN and FALX_CPU_LANES apply. Sizes are given
with axis 0, SYCL's last dimension, first.

)";

void print_usage(std::ostream& stream) {
  stream << introduction;
  for (const choice& each : choices()) {
    std::string left = concat("  --", each.name, each.value.empty() ? "" : "=", each.value);
    left.resize(std::max<std::size_t>(left.size() + 2, 34), ' ');
    stream << left << each.help << '\n';
  }
  stream << "  --version, --help\n";
}

std::string read_source(const std::string& name) {
  std::ifstream file(name == "-" ? "/dev/stdin" : name);
  if (!file) throw error("cannot read ", name, ": ", std::strerror(errno));
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

void perform(const jit::experiment& wanted) {
  const shared_library library(concat(own_folder(), "/../lib/falx/", jit::library_name));
  library.keep_loaded();
  auto* entry = library.find<jit::workbench_entry_point>(jit::workbench_entry_point_name);
  if (!entry) throw error(jit::library_name, " is of another release");
  std::string output;
  if (!entry(wanted, output)) throw error(output);
  std::cout << output;
}

int run(int count, char** arguments) {
  std::vector<option> known;
  for (const choice& each : choices())
    known.push_back({each.name, each.value.empty() ? no_argument : required_argument, nullptr, 0});
  known.insert(known.end(),
               {{"version", no_argument, nullptr, 'V'}, {"help", no_argument, nullptr, 'h'}, {}});

  setup given;
  for (int index = 0, letter = 0;
       (letter = getopt_long(count, arguments, "h", known.data(), &index)) != -1;) {
    switch (letter) {
    case 0: apply(choices()[index], optarg ? optarg : "", given); break;
    case 'V': std::cout << "falx-opt (Falx) " << version() << '\n'; return 0;
    case 'h': print_usage(std::cout); return 0;
    default: print_usage(std::cerr); return 2;
    }
  }
  jit::experiment& wanted = given.experiment;
  if (count - optind != (wanted.lists ? 0 : 1)) {
    print_usage(std::cerr);
    return 2;
  }
  if (!wanted.lists) {
    wanted.file_name = arguments[optind];
    wanted.source = read_source(wanted.file_name);
  }
  wanted.request.image = &given.image;
  wanted.request.demand = jit::demand_from_settings(wanted.request.isa);
  perform(wanted);
  return 0;
}

} // namespace
} // namespace falx::opt

int main(int argc, char** argv) try {
  return falx::opt::run(argc, argv);
} catch (const std::exception& failure) {
  std::cerr << "falx-opt: " << failure.what() << '\n';
  return 1;
}
