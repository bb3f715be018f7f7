#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace falx::compiler {

/// Moves the kernels and SYCL_EXTERNAL functions of `host` into embedded images, and leaves plain
/// host code. Returns whether there were any.
bool extract_kernels(llvm::Module& host);

} // namespace falx::compiler
