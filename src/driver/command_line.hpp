// Reads a command line as Clang's own driver will.
#pragma once

#include <string>
#include <vector>

namespace falx::driver {

using words = std::vector<std::string>;

/// Replaces each @file with its words. Throws error if one cannot be read.
words expand_response_files(words arguments);

/// A shell leaves the `~` of -I~/include alone, and sees nothing of a response file.
words expand_home_folders(const words& arguments);

/// The text of a response file that holds `arguments`.
std::string as_response_file(const words& arguments);

/// Adds flags after all others, so that they prevail.
words with_flags(words arguments, const words& flags);

struct intent {
  bool links; ///< A program or a shared library.
  bool shows_version;
  bool shows_help;
  bool reads_standard_input;
  bool only_preprocesses;  ///< -E, -M or -MM.
  bool lists_dependencies; ///< -M or -MM.
  bool saves_preprocessed; ///< It compiles the preprocessor's output, not the source.
  /// Where the preprocessor's output goes; "-" for the standard output.
  std::string destination;
  /// Where -MD or -MMD writes beside that; else empty.
  std::string dependency_file;
  /// Flags that send the output to the standard output instead, and leave those files alone.
  words to_standard_output;
};

intent intent_of(const words& arguments);

} // namespace falx::driver
