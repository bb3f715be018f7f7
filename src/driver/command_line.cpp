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

llvm::SmallVector<const char*> pointers_to(const std::vector<std::string>& arguments) {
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

} // namespace

std::vector<std::string> expand_response_files(const std::vector<std::string>& arguments) {
  llvm::BumpPtrAllocator storage;
  llvm::SmallVector<const char*> words = pointers_to(arguments);
  llvm::cl::ExpansionContext expansion{storage, llvm::cl::TokenizeGNUCommandLine};
  if (llvm::Error failure = expansion.expandResponseFiles(words))
    throw error(llvm::toString(std::move(failure)));
  return {words.begin(), words.end()};
}

std::string as_response_file(const std::vector<std::string>& arguments) {
  std::string text;
  llvm::raw_string_ostream stream{text};
  for (const std::string& argument : arguments) {
    llvm::sys::printArg(stream, argument, /*Quote=*/true);
    stream << '\n';
  }
  return text;
}

intent intent_of(const std::vector<std::string>& arguments) {
  unsigned missing_index = 0;
  unsigned missing_count = 0;
  const llvm::opt::InputArgList list =
      clang::getDriverOptTable().ParseArgs(pointers_to(arguments), missing_index, missing_count,
                                           llvm::opt::Visibility{options::ClangOption});
  const bool stops_early =
      list.hasArg(options::OPT_Action_Group, options::OPT_M, options::OPT_MM, options::OPT__analyze,
                  options::OPT__precompile, options::OPT_r, options::OPT_emit_static_lib);
  return {.links = !stops_early && has_something_to_link(list),
          .shows_version = list.hasArg(options::OPT__version),
          .shows_help = list.hasArg(options::OPT_help)};
}

} // namespace falx::driver
