// A folder in which a test builds and runs programs as a user would.
#pragma once

#include "harness/process.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

namespace falx::test {

using words = std::vector<std::string>;

class workshop : public testing::Test {
protected:
  static std::string falx() { return prefix() / "bin/falx++"; }
  static std::string input(const std::string& name) { return FALX_INPUTS "/" + name; }

  outcome attempt(const words& command, const words& variables = {}) const {
    return run(command, variables, folder.path());
  }

  /// Its output. The test fails unless the command exits with `status`.
  std::string must(const words& command, int status = 0, const words& variables = {}) const {
    const outcome result = attempt(command, variables);
    EXPECT_EQ(result.status, status) << testing::PrintToString(command) << '\n' << result.output;
    return result.output;
  }

  std::string path(const std::string& name) const { return folder.path() / name; }

  std::string text_of(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(path(name)).rdbuf();
    return text.str();
  }

  scratch_folder folder;
};

inline constexpr const char* both_sides = "host 1, device 2\n";

} // namespace falx::test

#define EXPECT_CONTAINS(text, part) EXPECT_PRED2(falx::test::contains, text, part)
