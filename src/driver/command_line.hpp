// Reads a command line as Clang's own driver will.
#pragma once

#include <string>
#include <vector>

namespace falx::driver {

/// Replaces each @file with its words. Throws error if one cannot be read.
std::vector<std::string> expand_response_files(const std::vector<std::string>& arguments);

/// The text of a response file that holds `arguments`.
std::string as_response_file(const std::vector<std::string>& arguments);

struct intent {
  bool links; ///< A program or a shared library.
  bool shows_version;
  bool shows_help;
};

intent intent_of(const std::vector<std::string>& arguments);

} // namespace falx::driver
