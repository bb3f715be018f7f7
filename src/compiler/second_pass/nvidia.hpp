// What NVIDIA's pass accepts beyond C++. Types and calls stay as on the host, so that its code can
// read the host's closures and link with the other passes' functions.
#pragma once

namespace clang {
class CompilerInstance;
} // namespace clang

namespace falx::compiler {

/// Call it once the pass has its target, and before it has a preprocessor.
void accept_inline_ptx(clang::CompilerInstance& pass);

/// Call it before the pass reads its source. It declares each __nvvm_ built-in that is one of
/// LLVM's intrinsics and takes only scalars and pointers.
void declare_nvvm_builtins(clang::CompilerInstance& pass);

} // namespace falx::compiler
