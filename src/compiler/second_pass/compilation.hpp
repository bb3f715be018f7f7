// One further compilation of the host's source, in the same process.
#pragma once

#include "compiler/second_pass/messages.hpp"
#include "compiler/second_pass/precompiled.hpp"
#include "support/target_pass.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/FileUtilities.h>

#include <optional>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace falx::compiler {

/// What all device passes of a file share.
struct device_source {
  clang::CompilerInstance& host;
  precompiled_inputs inputs;
  std::vector<std::string> further_macros;
};

bool is_in_device_pass();

class device_compilation {
public:
  struct options {
    /// EmitLLVMOnly, ParseSyntaxOnly, or one that writes a module's interface.
    clang::frontend::ActionKind action;
    /// Without one, only __SYCL_DEVICE_ONLY__ is defined.
    std::optional<target_pass> pass;
    bool writes_interface = false;
    bool is_quiet = false;
  };

  device_compilation(const device_source& source, options wanted);

  /// Lends `use` the unoptimised module, which is made in `context`, if the action gives one. False
  /// if there are errors, in `use` too. They are kept for show_errors.
  bool run(llvm::LLVMContext* context, llvm::function_ref<void(llvm::Module&)> use);
  void show_errors(clang::DiagnosticsEngine::Level as);

  /// As in mentions.hpp. It is known before `use` is called.
  std::uint8_t mentioned_families() const { return mentioned_families_; }
  /// It lasts as long as this object.
  llvm::StringRef interface_file() const { return interface_file_; }

private:
  template <class Action, class... Arguments> std::unique_ptr<Action> execute(Arguments... given);

  clang::CompilerInstance& host_;
  options options_;
  pass_messages messages_;
  clang::CompilerInstance device_;
  std::uint8_t mentioned_families_ = 0;
  llvm::SmallString<128> interface_file_;
  llvm::FileRemover remover_;
};

} // namespace falx::compiler
