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

/// Call it before the file is parsed.
void prepare_for_device_pass(clang::CompilerInstance& host);

/// Call it once the file has been parsed. Returns whether the device sees the file differently, so
/// that what depends on its view must be left to a device pass.
bool plan_device_pass(clang::CompilerInstance& host);

bool is_device_pass_planned(bool has_kernels);

/// Compiles the file again and, unless that fails, lends `use` the unoptimised module.
void run_device_pass(llvm::LLVMContext& context, llvm::function_ref<void(llvm::Module&)> use);

/// Call it once a C++20 module's interface has been written: adds the device's, if that differs.
void complete_module_interface();

} // namespace falx::compiler
