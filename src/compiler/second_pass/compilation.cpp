#include "compiler/second_pass/compilation.hpp"

#include "compiler/diagnostics.hpp"
#include "compiler/second_pass/invocation.hpp"
#include "compiler/second_pass/mentions.hpp"
#include "compiler/second_pass/nvidia.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/SaveAndRestore.h>

namespace falx::compiler {
namespace {

bool is_compiling_for_device = false;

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

template <class Action> class for_nvidia final : public Action {
public:
  using Action::Action;

private:
  bool BeginInvocation(clang::CompilerInstance& pass) override {
    if (is_source(pass)) accept_inline_ptx(pass);
    return Action::BeginInvocation(pass);
  }
  bool BeginSourceFileAction(clang::CompilerInstance& pass) override {
    if (is_source(pass)) declare_nvvm_builtins(pass);
    return Action::BeginSourceFileAction(pass);
  }

  static bool is_source(clang::CompilerInstance& pass) {
    return pass.getFrontendOpts().Inputs.front().getKind().getFormat() == clang::InputKind::Source;
  }
};

} // namespace

bool is_in_device_pass() { return is_compiling_for_device; }

device_compilation::device_compilation(const device_source& source, options wanted)
    : host_(source.host), options_(std::move(wanted)), messages_(host_, options_.is_quiet),
      device_(device_invocation(host_, options_.action), host_.getPCHContainerOperations()) {
  use_device_interfaces(source.inputs, host_, device_);
  device_.createDiagnostics(&messages_, /*ShouldOwnClient=*/false);
  for (const std::string& macro : source.further_macros)
    device_.getPreprocessorOpts().addMacroDef(macro);
  if (options_.pass)
    for (const std::string& macro : options_.pass->macros())
      device_.getPreprocessorOpts().addMacroDef(macro);
  if (!options_.writes_interface) return;
  if (const std::error_code failure =
          llvm::sys::fs::createTemporaryFile("falx", "pcm", interface_file_)) {
    clang::DiagnosticsEngine& engine = device_.getDiagnostics();
    engine.Report(
        engine.getCustomDiagID(clang::DiagnosticsEngine::Error, "cannot make a temporary file: %0"))
        << failure.message();
  }
  remover_.setFile(interface_file_);
  clang::FrontendOptions& frontend = device_.getFrontendOpts();
  (options_.action == clang::frontend::EmitLLVMOnly ? frontend.ModuleOutputPath
                                                    : frontend.OutputFile) = interface_file_.str();
}

template <class Action, class... Arguments>
std::unique_ptr<Action> device_compilation::execute(Arguments... given) {
  const llvm::SaveAndRestore mark{is_compiling_for_device, true};
  std::unique_ptr<Action> action = options_.pass && options_.pass->family == family::nvidia
                                       ? std::make_unique<for_nvidia<Action>>(given...)
                                       : std::make_unique<Action>(given...);
  device_.createFrontendTimer();
  device_.ExecuteAction(*action);
  // It has none if its input was precompiled.
  if (device_.hasSourceManager() && device_.hasPreprocessor()) {
    add_dependencies(host_, device_.getSourceManager());
    if (options_.pass) mentioned_families_ = compiler::mentioned_families(device_);
  }
  return action;
}

bool device_compilation::run(llvm::LLVMContext* context,
                             llvm::function_ref<void(llvm::Module&)> use) {
  const clang::DiagnosticsEngine& engine = device_.getDiagnostics();
  if (options_.action == clang::frontend::EmitLLVMOnly) {
    const auto action = execute<clang::EmitLLVMOnlyAction>(context);
    if (const auto module = engine.hasErrorOccurred() ? nullptr : action->takeModule())
      use(*module);
  } else if (options_.action == clang::frontend::ParseSyntaxOnly) {
    execute<clang::SyntaxOnlyAction>();
  } else if (options_.action == clang::frontend::GenerateModuleInterface) {
    execute<clang::GenerateModuleInterfaceAction>();
  } else {
    execute<clang::GenerateReducedModuleInterfaceAction>();
  }
  set_diagnostics_engine(&host_.getSourceManager().getDiagnostics());
  return !engine.hasErrorOccurred();
}

void device_compilation::show_errors(clang::DiagnosticsEngine::Level as) {
  messages_.show_errors(device_.getDiagnostics(), as);
}

} // namespace falx::compiler
