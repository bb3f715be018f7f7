#pragma once

#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace falx::compiler {

/// The macros, as NAME=value, with which Eigen uses none of the host's intrinsics yet lays its
/// types out as on the host. Call it once the host has parsed the file.
std::vector<std::string> device_macros_for_eigen(clang::Preprocessor& host);

} // namespace falx::compiler
