#include "compiler/device_pass.hpp"

#include "compiler/diagnostics.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>
#include <llvm/IR/Module.h>

namespace falx::compiler {
namespace {

constexpr const char* device_macro = "__SYCL_DEVICE_ONLY__";
/// A precompiled header forgets the names that it only mentioned, but keeps its macros.
constexpr const char* header_macro = "__FALX_HEADER_TESTS_DEVICE_ONLY__";

clang::CompilerInstance* planned_for = nullptr;

/// Every way of testing a macro looks its name up, while not all of them reach a PPCallbacks.
bool mentions_device_macro(clang::Preprocessor& preprocessor) {
  const clang::IdentifierTable& names = preprocessor.getIdentifierTable();
  return names.find(device_macro) != names.end() || preprocessor.isMacroDefined(header_macro);
}

bool includes_sycl(clang::ASTContext& context) {
  clang::IdentifierInfo& marker = context.Idents.get("__falx_describe_kernel");
  return !context.getTranslationUnitDecl()->lookup(&marker).empty();
}

std::shared_ptr<clang::CompilerInvocation> device_invocation(clang::CompilerInstance& host) {
  auto invocation = std::make_shared<clang::CompilerInvocation>(host.getInvocation());
  invocation->getDependencyOutputOpts() = {};
  invocation->getDiagnosticOpts().DiagnosticLogFile.clear();
  invocation->getDiagnosticOpts().DiagnosticSerializationFile.clear();
  invocation->getDiagnosticOpts().VerifyDiagnostics = false;
  invocation->getHeaderSearchOpts().Verbose = false;
  invocation->getCodeGenOpts().DisableLLVMPasses = true;
  invocation->getCodeGenOpts().OptRecordFile.clear();

  clang::PreprocessorOptions& preprocessing = invocation->getPreprocessorOpts();
  preprocessing.addMacroDef(device_macro);
  if (!std::exchange(preprocessing.ImplicitPCHInclude, {}).empty())
    preprocessing.Includes.insert(preprocessing.Includes.begin(),
                                  host.getASTReader()->getOriginalSourceFile().str());

  clang::FrontendOptions& frontend = invocation->getFrontendOpts();
  frontend.ProgramAction = clang::frontend::EmitLLVMOnly;
  if (clang::FrontendInputFile& input = frontend.Inputs.front(); input.getFile() == "-") {
    const clang::SourceManager& sources = host.getSourceManager();
    const llvm::StringRef text = sources.getBufferData(sources.getMainFileID());
    input = {"<stdin>", input.getKind()};
    preprocessing.addRemappedFile("<stdin>", llvm::MemoryBuffer::getMemBuffer(text).release());
  }
  return invocation;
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

} // namespace

void plan_device_pass(clang::CompilerInstance& host) {
  clang::Preprocessor& preprocessor = host.getPreprocessor();
  if (!mentions_device_macro(preprocessor) || preprocessor.isMacroDefined(device_macro)) return;
  // Libraries such as Eigen also test it in files that include nothing of SYCL's.
  if (includes_sycl(host.getASTContext())) planned_for = &host;
  if (host.getFrontendOpts().ProgramAction == clang::frontend::GeneratePCH) {
    const clang::SourceManager& sources = host.getSourceManager();
    preprocessor.appendDefMacroDirective(
        preprocessor.getIdentifierInfo(header_macro),
        preprocessor.AllocateMacroInfo(sources.getLocForStartOfFile(sources.getMainFileID())));
  }
}

bool is_device_pass_planned() { return planned_for != nullptr; }

void run_device_pass(llvm::LLVMContext& context, llvm::function_ref<void(llvm::Module&)> use) {
  clang::CompilerInstance& host = *std::exchange(planned_for, nullptr);
  clang::CompilerInstance device{device_invocation(host), host.getPCHContainerOperations()};
  device.setVirtualFileSystem(host.getVirtualFileSystemPtr());
  device.createDiagnostics(new clang::ForwardingDiagnosticConsumer{host.getDiagnosticClient()});
  clang::DiagnosticsEngine& messages = device.getDiagnostics();

  // Nearly all of Clang's warnings would repeat the first pass's.
  messages.setIgnoreAllWarnings(true);
  clang::EmitLLVMOnlyAction action{&context};
  device.ExecuteAction(action);
  messages.setIgnoreAllWarnings(host.getDiagnostics().getIgnoreAllWarnings());

  const std::unique_ptr<llvm::Module> module = action.takeModule();
  if (module && !messages.hasErrorOccurred()) {
    add_dependencies(host, device.getSourceManager());
    use(*module);
  }
  set_diagnostics_engine(&host.getDiagnostics());
  if (!module || messages.hasErrorOccurred())
    report(
        context, severity::error, {},
        "this file tests __SYCL_DEVICE_ONLY__, so it was compiled again with that defined, which "
        "gave the errors above");
}

} // namespace falx::compiler
