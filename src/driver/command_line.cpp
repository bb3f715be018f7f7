#include "driver/command_line.hpp"

#include "support/error.hpp"

#include <clang/Options/Options.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

namespace falx::driver {
namespace {

namespace options = clang::options;

llvm::SmallVector<const char*> pointers_to(const words& arguments) {
  llvm::SmallVector<const char*> pointers;
  for (const std::string& argument : arguments) pointers.push_back(argument.c_str());
  return pointers;
}

/// Headers are precompiled and never linked.
bool is_header(llvm::StringRef file, llvm::StringRef language) {
  if (language != "none") return language.ends_with("-header");
  return llvm::is_contained({".h", ".hh", ".hpp", ".hxx", ".H"}, llvm::sys::path::extension(file));
}

bool has_something_to_link(const llvm::opt::InputArgList& list) {
  llvm::StringRef language = "none";
  for (const llvm::opt::Arg* argument : list) {
    const llvm::opt::Option& option = argument->getOption();
    if (option.matches(options::OPT_x)) language = argument->getValue();
    if (option.hasFlag(options::LinkerInput) ||
        (option.matches(options::OPT_INPUT) && !is_header(argument->getValue(), language)))
      return true;
  }
  return false;
}

words redirection(const llvm::opt::InputArgList& list, bool lists_dependencies) {
  // Clang refuses any -o where there are several inputs.
  words flags = list.hasArg(options::OPT_o) ? words{"-o", "-"} : words{};
  if (lists_dependencies) return with_flags(flags, {"-MF", "-"});
  if (list.hasArg(options::OPT_MD, options::OPT_MMD))
    return with_flags(flags, {"-MF", "/dev/null"});
  return flags;
}

} // namespace

words expand_response_files(const words& arguments) {
  llvm::BumpPtrAllocator storage;
  llvm::SmallVector<const char*> expanded = pointers_to(arguments);
  llvm::cl::ExpansionContext expansion{storage, llvm::cl::TokenizeGNUCommandLine};
  if (llvm::Error failure = expansion.expandResponseFiles(expanded))
    throw error(llvm::toString(std::move(failure)));
  return {expanded.begin(), expanded.end()};
}

std::string as_response_file(const words& arguments) {
  std::string text;
  llvm::raw_string_ostream stream{text};
  for (const std::string& argument : arguments) {
    llvm::sys::printArg(stream, argument, /*Quote=*/true);
    stream << '\n';
  }
  return text;
}

words with_flags(words arguments, const words& flags) {
  arguments.insert(llvm::find(arguments, "--"), flags.begin(), flags.end());
  return arguments;
}

intent intent_of(const words& arguments) {
  unsigned missing_index = 0;
  unsigned missing_count = 0;
  const llvm::opt::InputArgList list =
      clang::getDriverOptTable().ParseArgs(pointers_to(arguments), missing_index, missing_count,
                                           llvm::opt::Visibility{options::ClangOption});
  const bool stops_early =
      list.hasArg(options::OPT_Action_Group, options::OPT_M, options::OPT_MM, options::OPT__analyze,
                  options::OPT__precompile, options::OPT_r, options::OPT_emit_static_lib);
  const bool lists = list.hasArg(options::OPT_M, options::OPT_MM);
  const bool dumps_macros = list.hasArg(options::OPT_dM, options::OPT_dD);
  const auto sink = lists && list.hasArg(options::OPT_MF) ? options::OPT_MF : options::OPT_o;
  return {.links = !stops_early && missing_count == 0 && has_something_to_link(list),
          .shows_version = list.hasArg(options::OPT__version),
          .shows_help = list.hasArg(options::OPT_help),
          .reads_standard_input = llvm::is_contained(list.getAllArgValues(options::OPT_INPUT), "-"),
          .only_preprocesses = lists || (list.hasArg(options::OPT_E) && !dumps_macros),
          .lists_dependencies = lists,
          .saves_preprocessed =
              list.hasArg(options::OPT_save_temps_EQ, options::OPT_no_integrated_cpp),
          .destination = list.getLastArgValue(sink, "-").str(),
          .to_standard_output = redirection(list, lists)};
}

} // namespace falx::driver
