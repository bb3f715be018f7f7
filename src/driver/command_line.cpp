#include "driver/command_line.hpp"

#include "support/error.hpp"
#include "support/files.hpp"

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

/// It points into `arguments`.
llvm::opt::InputArgList parsed(const words& arguments, unsigned& missing_values) {
  unsigned missing_index = 0;
  return clang::getDriverOptTable().ParseArgs(pointers_to(arguments), missing_index, missing_values,
                                              llvm::opt::Visibility{options::ClangOption});
}

bool is_one_of(const llvm::opt::Arg& argument, std::initializer_list<options::ID> choices) {
  return llvm::any_of(choices, [&](options::ID id) { return argument.getOption().matches(id); });
}

/// The part of an option's value that may be a path.
llvm::StringRef path_in(const llvm::opt::Arg& argument, llvm::StringRef value) {
  if (is_one_of(argument, {options::OPT_D, options::OPT_U, options::OPT_MT, options::OPT_MQ}))
    return {};
  if (is_one_of(argument, {options::OPT_fmodule_file, options::OPT_Wl_COMMA, options::OPT_Xlinker}))
    value = value.substr(value.find('=') + 1);
  return value.starts_with("-") ? "" : value;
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
  if (list.hasArg(options::OPT_ftime_trace, options::OPT_ftime_trace_EQ))
    flags.emplace_back("-ftime-trace=/dev/null");
  if (lists_dependencies) return with_flags(flags, {"-MF", "-"});
  if (!list.hasArg(options::OPT_MD, options::OPT_MMD)) return flags;
  if (list.hasArg(options::OPT_o) && !list.hasArg(options::OPT_MT, options::OPT_MQ))
    flags = with_flags(flags, {"-MQ", list.getLastArgValue(options::OPT_o).str()});
  return with_flags(flags, {"-MF", "/dev/null"});
}

std::string dependency_file_of(const llvm::opt::InputArgList& list) {
  if (!list.hasArg(options::OPT_MD, options::OPT_MMD)) return {};
  if (list.hasArg(options::OPT_MF)) return list.getLastArgValue(options::OPT_MF).str();
  llvm::SmallString<128> name = list.getLastArgValue(
      options::OPT_o, llvm::sys::path::filename(list.getLastArgValue(options::OPT_INPUT)));
  llvm::sys::path::replace_extension(name, "d");
  return name.str().str();
}

} // namespace

words expand_response_files(words arguments) {
  for (std::string& word : arguments)
    if (word.starts_with('@')) word = '@' + expand_home(word.substr(1));
  llvm::BumpPtrAllocator storage;
  llvm::SmallVector<const char*> expanded = pointers_to(arguments);
  llvm::cl::ExpansionContext expansion{storage, llvm::cl::TokenizeGNUCommandLine};
  if (llvm::Error failure = expansion.expandResponseFiles(expanded))
    throw error(llvm::toString(std::move(failure)));
  return {expanded.begin(), expanded.end()};
}

words expand_home_folders(const words& arguments) {
  unsigned missing_values = 0;
  words expanded = arguments;
  for (const llvm::opt::Arg* argument : parsed(arguments, missing_values)) {
    for (const char* value : argument->getValues()) {
      const std::string path = path_in(*argument, value).str();
      const std::string full = expand_home(path);
      // The value lies in the option's own word, or in a later one.
      for (auto word = expanded.begin() + argument->getIndex();
           full != path && word != expanded.end(); ++word) {
        if (const std::size_t at = word->find(path); at != std::string::npos) {
          word->replace(at, path.size(), full);
          break;
        }
      }
    }
  }
  return expanded;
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
  unsigned missing_count = 0;
  const llvm::opt::InputArgList list = parsed(arguments, missing_count);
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
          .dependency_file = lists ? "" : dependency_file_of(list),
          .to_standard_output = redirection(list, lists)};
}

} // namespace falx::driver
