// A source that tests __SYCL_DEVICE_ONLY__ is compiled again with it defined, and its kernels are
// taken from that portable pass. Under -fsycl, one that tests a target's macro gets that pass too,
// and one more for each target that the flags name.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "support/target_pass.hpp"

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

/// Takes what the device passes make.
class pass_user {
public:
  struct pass {
    target_pass target;
    /// No flag names it. It only shows which kernels would have work there.
    bool is_probe = false;
    /// The source tests a target's macro.
    bool tells_targets_apart = false;
  };

  /// The module is unoptimised. It may report errors, which fail the pass.
  virtual void use(const pass&, llvm::Module&) = 0;
  /// Follows the pass, whether `use` was called or not. After the portable pass has failed, it is
  /// run again without its target's macros.
  virtual void note_failure(const pass&) = 0;
  /// In the portable pass.
  virtual bool has_empty_kernel() const = 0;

protected:
  ~pass_user() = default;
};

/// The portable pass comes first. If another fails, its errors are given as warnings.
void run_device_passes(llvm::LLVMContext& context, pass_user& user);

/// Call it once a C++20 module's interface has been written: adds the device's, if that differs.
void complete_module_interface();

} // namespace falx::compiler
