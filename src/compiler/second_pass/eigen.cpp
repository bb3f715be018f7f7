// Hiding __SSE2__ from the device would serve any library, but some lay their data out by it, and
// kernels would then misread the host's in silence.
#include "compiler/second_pass/eigen.hpp"

#include "support/text.hpp"

#include <clang/Lex/Preprocessor.h>

namespace falx::compiler {
namespace {

/// The macro's text, through any chain of macros that only name another.
std::string value_of_macro(clang::Preprocessor& host, const clang::IdentifierInfo* name) {
  const clang::MacroInfo* macro = host.getMacroInfo(name);
  if (!macro) return name->getName().str();
  std::string text;
  for (const clang::Token& token : macro->tokens()) {
    const clang::IdentifierInfo* next = token.getIdentifierInfo();
    text += ' ' + (next && next != name ? value_of_macro(host, next) : host.getSpelling(token));
  }
  return text;
}

} // namespace

std::vector<std::string> device_macros_for_eigen(clang::Preprocessor& host) {
  // With EIGEN_USE_SYCL, Eigen sees to the device itself.
  if (!host.isMacroDefined("EIGEN_VECTORIZE") || host.isMacroDefined("EIGEN_USE_SYCL")) return {};
  std::vector<std::string> macros{"EIGEN_DONT_VECTORIZE="};
  for (const char* name : {"EIGEN_MAX_ALIGN_BYTES", "EIGEN_MAX_STATIC_ALIGN_BYTES"})
    if (host.isMacroDefined(name))
      macros.push_back(concat(name, '=', value_of_macro(host, host.getIdentifierInfo(name))));
  return macros;
}

} // namespace falx::compiler
