#include "compiler/second_pass/device_pass.hpp"

#include "compiler/diagnostics.hpp"
#include "compiler/second_pass/eigen.hpp"
#include "compiler/second_pass/invocation.hpp"
#include "compiler/second_pass/messages.hpp"
#include "compiler/second_pass/precompiled.hpp"
#include "support/text.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/SaveAndRestore.h>

#include <optional>

namespace falx::compiler {
namespace {

struct device_plan {
  clang::CompilerInstance& host;
  precompiled_inputs inputs;
  /// Libraries such as Eigen also test the macro in files that include nothing of SYCL's.
  bool includes_sycl;
  /// The module interfaces that the host writes, and that still lack the device's.
  std::vector<std::string> interface_files;
  std::vector<std::string> further_macros;
};

std::optional<device_plan> plan;
bool is_in_device_pass = false;

/// Every way of testing a macro looks its name up, while not all of them reach a PPCallbacks.
bool mentions_device_macro(clang::Preprocessor& preprocessor) {
  const clang::IdentifierTable& names = preprocessor.getIdentifierTable();
  return names.find(device_macro) != names.end();
}

bool includes_sycl(clang::ASTContext& context) {
  clang::IdentifierInfo& marker = context.Idents.get("__falx_describe_kernel");
  return !context.getTranslationUnitDecl()->lookup(&marker).empty();
}

void refuse(std::string_view reason) {
  clang::DiagnosticsEngine& engine = plan->host.getDiagnostics();
  engine.Report(engine.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0")) << reason;
}

/// The host's -MD list takes in each file that a __has_include finds.
void add_dependencies(clang::CompilerInstance& host, const clang::SourceManager& sources) {
  clang::PPCallbacks* listeners = host.getPreprocessor().getPPCallbacks();
  for (unsigned index = 1; listeners && index < sources.local_sloc_entry_size(); ++index) {
    const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(index);
    if (!entry.isFile()) continue;
    if (const clang::OptionalFileEntryRef file = entry.getFile().getContentCache().OrigEntry)
      listeners->HasInclude({}, file->getName(), false, file,
                            entry.getFile().getFileCharacteristic());
  }
}

/// One compilation of the planned file for the device.
class device_compilation {
public:
  explicit device_compilation(clang::frontend::ActionKind kind)
      : device_(device_invocation(plan->host, kind), plan->host.getPCHContainerOperations()) {
    use_device_interfaces(plan->inputs, plan->host, device_);
    for (const std::string& macro : plan->further_macros)
      device_.getPreprocessorOpts().addMacroDef(macro);
    if (plan->interface_files.empty()) return;
    if (const std::error_code failure =
            llvm::sys::fs::createTemporaryFile("falx", "pcm", interface_file_))
      refuse("cannot make a temporary file: " + failure.message());
    remover_.setFile(interface_file_);
    clang::FrontendOptions& frontend = device_.getFrontendOpts();
    (kind == clang::frontend::EmitLLVMOnly ? frontend.ModuleOutputPath : frontend.OutputFile) =
        interface_file_.str();
  }

  /// If nothing here `is_needed` for kernels, a failure is not reported: only
  /// the files with kernels that import this module will be refused.
  void run(clang::FrontendAction& action, bool is_needed, llvm::function_ref<bool()> use = {}) {
    const bool can_start = plan->inputs.host_only.empty();
    const bool succeeded = can_start && execute(action, is_needed) && (!use || use());
    set_diagnostics_engine(&plan->host.getSourceManager().getDiagnostics());

    for (const std::string& file : std::exchange(plan->interface_files, {}))
      if (const std::error_code failure =
              attach_device_interface(file, succeeded ? interface_file_.str() : ""))
        refuse(concat("cannot add the device's side to ", file, ": ", failure.message()));
    if (is_needed && !succeeded)
      refuse(can_start ? "this file tests __SYCL_DEVICE_ONLY__, so it was compiled again with that "
                         "defined, which gave the errors above"
                       : plan->inputs.host_only);
  }

private:
  bool execute(clang::FrontendAction& action, bool is_needed) {
    const llvm::SaveAndRestore mark{is_in_device_pass, true};
    device_.createDiagnostics(is_needed ? new_messages_for(plan->host).release()
                                        : new clang::IgnoringDiagConsumer);
    device_.createFrontendTimer();
    device_.ExecuteAction(action);
    if (device_.getDiagnostics().hasErrorOccurred()) return false;
    // It has none if its input was precompiled.
    if (device_.hasSourceManager()) add_dependencies(plan->host, device_.getSourceManager());
    return true;
  }

  clang::CompilerInstance device_;
  llvm::SmallString<128> interface_file_;
  llvm::FileRemover remover_;
};

} // namespace

void prepare_for_device_pass(clang::CompilerInstance& host) {
  if (!is_in_device_pass && !precompiles_headers(host)) record_warnings(host.getDiagnostics());
}

bool plan_device_pass(clang::CompilerInstance& host) {
  if (is_in_device_pass) return false;
  clang::Preprocessor& preprocessor = host.getPreprocessor();
  const bool mentions = mentions_device_macro(preprocessor);
  if (mentions && preprocessor.isMacroDefined(device_macro)) return false;
  precompiled_inputs inputs = precompiled_inputs_of(host);
  if (!mentions && !inputs.test_device_macro) return false;
  if (precompiles_headers(host)) {
    if (mentions) mark_as_testing_device_macro(host.getASTContext());
    return true;
  }

  plan.emplace(device_plan{host, std::move(inputs), includes_sycl(host.getASTContext()),
                           interface_files_of(host), device_macros_for_eigen(preprocessor)});
  if (!plan->includes_sycl || host.getDiagnostics().hasErrorOccurred()) return true;
  if (host.getFrontendOpts().ProgramAction == clang::frontend::ParseSyntaxOnly) {
    clang::SyntaxOnlyAction action;
    device_compilation{clang::frontend::ParseSyntaxOnly}.run(action, true);
  } else if (host.getFrontendOpts().ProgramAction == clang::frontend::EmitBC &&
             host.getCodeGenOpts().DisableLLVMPasses) {
    refuse("this file's kernels depend on __SYCL_DEVICE_ONLY__, so it must be compiled in one go; "
           "drop -save-temps");
  }
  return true;
}

bool is_device_pass_planned(bool has_kernels) {
  return plan && (has_kernels || plan->includes_sycl);
}

void run_device_pass(llvm::LLVMContext& context, llvm::function_ref<void(llvm::Module&)> use) {
  device_compilation compilation{clang::frontend::EmitLLVMOnly};
  clang::EmitLLVMOnlyAction action{&context};
  compilation.run(action, true, [&] {
    const std::unique_ptr<llvm::Module> module = action.takeModule();
    if (module) use(*module);
    return module != nullptr;
  });
}

void complete_module_interface() {
  if (is_in_device_pass || !plan || plan->interface_files.empty() ||
      plan->host.getDiagnostics().hasErrorOccurred())
    return;
  // Only a full interface can be compiled to an object file later.
  if (plan->host.getFrontendOpts().ProgramAction == clang::frontend::GenerateModuleInterface) {
    clang::GenerateModuleInterfaceAction action;
    device_compilation{clang::frontend::GenerateModuleInterface}.run(action, plan->includes_sycl);
  } else {
    clang::GenerateReducedModuleInterfaceAction action;
    device_compilation{clang::frontend::GenerateReducedModuleInterface}.run(action,
                                                                            plan->includes_sycl);
  }
}

} // namespace falx::compiler
