// A source that tests __SYCL_DEVICE_ONLY__ is compiled again with it defined, in the same process,
// and its kernels are taken from that second compilation.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace falx::compiler {

/// Call it once the file has been parsed.
void plan_device_pass(clang::CompilerInstance& host);

bool is_device_pass_planned();

/// Compiles the file again and, unless that fails, lends `use` the unoptimised module.
void run_device_pass(llvm::LLVMContext& context, llvm::function_ref<void(llvm::Module&)> use);

} // namespace falx::compiler
