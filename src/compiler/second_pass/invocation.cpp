#include "compiler/second_pass/invocation.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>

namespace falx::compiler {
namespace {

/// Split DWARF, coverage notes and stack usage come from LLVM's passes, of which none runs.
void drop_outputs(clang::CompilerInvocation& invocation) {
  invocation.getDependencyOutputOpts() = {};
  invocation.getDiagnosticOpts().DiagnosticLogFile.clear();
  invocation.getDiagnosticOpts().DiagnosticSerializationFile.clear();
  invocation.getDiagnosticOpts().VerifyDiagnostics = false;
  invocation.getHeaderSearchOpts().Verbose = false;
  invocation.getLangOpts().DumpRecordLayouts = false;
  invocation.getLangOpts().DumpVTableLayouts = false;

  clang::CodeGenOptions& code = invocation.getCodeGenOpts();
  code.DisableLLVMPasses = true;
  code.OptRecordFile.clear();
  code.TimePasses = false;

  clang::FrontendOptions& frontend = invocation.getFrontendOpts();
  frontend.OutputFile.clear();
  frontend.ModuleOutputPath.clear();
  frontend.StatsFile.clear();
  frontend.DumpMinimizationHintsPath.clear();
  frontend.ShowStats = false;
}

/// A build with -Werror that passes for the host is not stopped by the device's warnings.
void keep_warnings_from_failing(clang::DiagnosticOptions& options) {
  std::erase(options.Warnings, "error");
  for (std::string& flag : options.Warnings)
    if (flag.starts_with("error=")) flag.erase(0, flag.find('=') + 1);
  if (options.PedanticErrors) options.Pedantic = true;
  options.PedanticErrors = false;
}

} // namespace

std::shared_ptr<clang::CompilerInvocation> device_invocation(clang::CompilerInstance& host,
                                                             clang::frontend::ActionKind action) {
  auto invocation = std::make_shared<clang::CompilerInvocation>(host.getInvocation());
  drop_outputs(*invocation);
  keep_warnings_from_failing(invocation->getDiagnosticOpts());

  clang::PreprocessorOptions& preprocessing = invocation->getPreprocessorOpts();
  preprocessing.addMacroDef(device_macro);
  if (const std::string header = std::exchange(preprocessing.ImplicitPCHInclude, {});
      !header.empty() && host.getASTReader())
    preprocessing.Includes.insert(preprocessing.Includes.begin(),
                                  host.getASTReader()->getOriginalSourceFile().str());

  clang::FrontendOptions& frontend = invocation->getFrontendOpts();
  frontend.ProgramAction = action;
  // Messages about kernels need the source, which a precompiled input would take away with it.
  if (frontend.Inputs.front().getKind().getFormat() == clang::InputKind::Precompiled)
    frontend.DisableFree = true;
  if (clang::FrontendInputFile& input = frontend.Inputs.front(); input.getFile() == "-") {
    const clang::SourceManager& sources = host.getSourceManager();
    const llvm::StringRef text = sources.getBufferData(sources.getMainFileID());
    input = {"<stdin>", input.getKind()};
    preprocessing.addRemappedFile("<stdin>", llvm::MemoryBuffer::getMemBuffer(text).release());
  }
  return invocation;
}

} // namespace falx::compiler
