#pragma once

namespace clang {
class Preprocessor;
} // namespace clang

namespace falx::compiler {

/// Follows each SYCL attribute in the token stream with an annotation that reaches the IR half.
void restate_sycl_attributes(clang::Preprocessor& preprocessor);

} // namespace falx::compiler
