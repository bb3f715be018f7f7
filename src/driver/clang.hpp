// Runs the clang++ that Falx was built on. Failure to start it throws error.
#pragma once

#include "driver/command_line.hpp"

#include <string_view>

namespace falx::driver {

[[noreturn]] void become_clang(const words& arguments);

struct clang_result {
  int status;
  std::string output;
};

/// Collects its standard output. Its messages go to standard error unless it is `silent`.
clang_result run_clang(const words& arguments, bool silent = false);

/// The path of a file that vanishes with this process and its children.
std::string memory_file(std::string_view text);

/// Lets every later run of Clang read all of the standard input.
void keep_standard_input();

/// "-" is the standard input.
std::string read_file(const std::string& path);

} // namespace falx::driver
